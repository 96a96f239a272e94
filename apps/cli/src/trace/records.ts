import { z } from 'zod';
import { type JobRecord, LIMITS, platformIdSchema, quote, traceIdSchema } from '#contracts';
import type { Api, ApiClient } from '#sdk';
import { unlessMissing } from '../api/unless-missing.js';
import { UsageError } from '../failure.js';

export interface EventRecord extends JobRecord {
  type?: string;
  received_at?: string;
  route?: string;
  replies?: number;
  calls?: number;
  /** When its handler answered 202. */
  deferred_at?: string;
  /** The event that it was gathered into. */
  into?: { id: string };
}

/** Relevo's own task that ended a deferred event, whose record says the same. */
export function isLateEnding({ route = '', reason }: EventRecord): boolean {
  return /\/relevo:(late-answer|answer-deadline)$/.test(route) && reason !== 'not_awaited';
}

/** Relevo raised it itself, so no user is waiting for a reply to it. */
export function isRaised({ type }: EventRecord): boolean {
  return type === 'task' || type === 'subscription' || type === 'ticket';
}

export interface MessageRecord extends JobRecord {
  kind?: string;
  method?: string;
  /** Relevo's own, such as an acknowledgement or an apology. It is no reply. */
  courtesy?: boolean;
  broadcast_id?: string;
  maybe_duplicated?: boolean;
  platform_message_ids?: string[];
}

export function nounOf({ courtesy, kind }: MessageRecord): string {
  if (courtesy) return 'courtesy';
  return kind === 'call' ? 'call' : 'message';
}

/** All that the services hold of one trace, oldest first. */
export interface Story {
  trace_id: string | null;
  events: EventRecord[];
  messages: MessageRecord[];
  /** Without their payloads, which hold what users wrote. */
  dead_letters: Api.DeadLetterItem[];
}

type Subject = { trace_id: string } | { id: string } | { chat_id: string };

interface Scope {
  tenant_id?: string;
  bot_id?: string;
}

/** The three kinds of id look different, so the user need not say which one it is. */
export function subjectOf(typed: string): Subject {
  const text = typed.trim();
  const lower = text.toLowerCase();
  const trace_id = /^00-([\da-f]{32})-[\da-f]{16}-\d\d$/.exec(lower)?.[1] ?? lower;
  if (traceIdSchema.safeParse(trace_id).success) return { trace_id };
  if (z.guid().safeParse(lower).success) return { id: lower };
  const chat_id = /^\+[\d ()-]+$/.test(text) ? text.replace(/\D/g, '') : text;
  if (platformIdSchema.safeParse(chat_id).success) return { chat_id };
  throw new UsageError(
    `${quote(typed)} is not the id of a trace, an event, a message, a dead letter or a chat`,
  );
}

/** Gathers stories from router, sender and dlq-inspector, each of which knows only its own part. */
export class Records {
  constructor(
    private readonly api: ApiClient,
    private readonly scope: Scope,
  ) {}

  /** The latest `limit` stories about the subject, oldest first. */
  async storiesOf(subject: Subject, limit: number): Promise<Story[]> {
    const stories: Story[] = [];
    for (const key of await this.keysOf(subject, limit)) stories.push(await this.storyOf(key));
    return stories.filter(
      ({ events, messages, dead_letters }) => events[0] ?? messages[0] ?? dead_letters[0],
    );
  }

  private async keysOf(subject: Subject, limit: number): Promise<Subject[]> {
    if ('trace_id' in subject) return [subject];
    const { events, messages } = await this.jobsOf(subject);
    const jobs = [...events, ...messages].sort((a, b) => a.accepted_at.localeCompare(b.accepted_at));
    if (jobs.length === 0 && 'id' in subject) return this.traceOfLetter(subject.id);
    // What an outside publisher sent without a trace is a story by itself.
    const keys = new Map(jobs.map(({ id, trace_id }) => [trace_id ?? id, trace_id ? { trace_id } : { id }]));
    return [...keys.values()].slice(-limit);
  }

  private async traceOfLetter(id: string): Promise<Subject[]> {
    const letter = await this.api.deadLetters.get(id).catch(unlessMissing);
    if (!letter) return [];
    return [letter.trace_id ? { trace_id: letter.trace_id } : { id }];
  }

  private async storyOf(key: Subject): Promise<Story> {
    const trace_id = 'trace_id' in key ? key.trace_id : null;
    const jobs = await this.jobsOf(key);
    const letters = await this.lettersOf(key);
    return {
      trace_id,
      ...jobs,
      dead_letters: letters.map((letter) => ({ ...letter, payload: undefined })).reverse(),
    };
  }

  /** One that has no trace is found only by its own id. */
  private async lettersOf(key: Subject): Promise<Api.DeadLetterItem[]> {
    const { deadLetters } = this.api;
    if ('trace_id' in key)
      return (await deadLetters.list({ ...this.scope, ...key, limit: LIMITS.pageSize })).data;
    const letter = 'id' in key ? await deadLetters.get(key.id).catch(unlessMissing) : undefined;
    return letter ? [letter] : [];
  }

  /** The router is asked first, so a reply that moves on meanwhile is not missed. */
  private async jobsOf(key: Subject): Promise<Pick<Story, 'events' | 'messages'>> {
    const query = { ...key, ...this.scope, limit: LIMITS.pageSize };
    const events = await this.api.events.list(query);
    const messages = await this.api.messages.list(query);
    return { events: events.data.reverse(), messages: messages.data.reverse() };
  }
}
