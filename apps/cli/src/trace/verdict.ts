import { type JobRecord, leavesDeadLetter } from '#contracts';
import { countOf } from '../terminal.js';
import {
  type EventRecord,
  isLateEnding,
  isRaised,
  type MessageRecord,
  nounOf,
  type Story,
} from './records.js';

type Waiting = NonNullable<JobRecord['waiting']>;

const WAITS: Record<string, (gate: string) => string> = {
  answer: (gate) => `for an answer from ${gate}`,
  turn: (gate) => `for its turn at ${gate}`,
  retry: (gate) => `to try ${gate} again`,
  'rate limit': (gate) => `for the rate limit of ${gate}`,
  recovery: (gate) => `for ${gate} to recover`,
  schedule: () => 'for its time',
  quiet: (gate) => `for more messages to gather at ${gate}`,
  'late answer': (gate) => `for a late answer from ${gate}`,
  suspension: () => 'for its tenant to be resumed',
};

function describeWait(waiting: Waiting, gate: string): string {
  const { behind, due_at, reason, detail } = waiting;
  const what = WAITS[waiting.for]?.(gate) ?? `for ${waiting.for}`;
  const wait = `${what}${due_at ? `, until ${due_at}` : ''}${reason ? ` (${reason}: ${detail})` : ''}`;
  return behind ? `is behind ${behind.id}, which waits ${wait}` : `waits ${wait}`;
}

function latestReplays<Job extends JobRecord>(jobs: Job[]): Job[] {
  return jobs.filter((job) => !jobs.some(({ id, replay }) => id === job.id && replay > job.replay));
}

function troubleOf(job: JobRecord, noun: string, stage: string, { dead_letters }: Story): string[] {
  const { waiting, status, reason, detail } = job;
  if (waiting) {
    // A gate that is not a route's says what it is, as in "queue acme/orders".
    const place = waiting.gate.includes(' ') ? waiting.gate : `route ${waiting.gate}`;
    const gate = noun === 'event' ? place : `bot ${job.bot_id}`;
    return [`Not yet: the ${noun} ${describeWait(waiting, gate)}.`];
  }
  if (status === 'queued') return [`Not yet: the ${noun} is queued.`];
  if (status === 'scheduled') return [`Not yet: the ${noun} is scheduled.`];
  if (status === 'cancelled') return [`Not sent: the ${noun} was cancelled.`];
  if (status === 'expired') return [`Not sent: the ${noun} expired first.`];
  if (status !== 'failed' || dead_letters.some((letter) => letter.stage === stage)) return [];
  if (job.trace_id === null)
    return [
      `Failed (${reason}: ${detail}). It has no trace, so look for its dead letter with "relevo dlq list".`,
    ];
  return [
    `Failed (${reason}: ${detail}). Its dead letter is not open: it was discarded or has expired, or it or its replay is still in the broker.`,
  ];
}

function successesOf(messages: MessageRecord[]): string[] {
  const taken = messages.filter(({ status }) => ['sent', 'delivered', 'read'].includes(status));
  const counts = ['message', 'call'].flatMap((noun) => {
    const { length } = taken.filter((message) => nounOf(message) === noun);
    return length > 0 ? [countOf(length, noun)] : [];
  });
  const since = ['delivered', 'read'].flatMap((status) => {
    const { length } = taken.filter((message) => message.status === status);
    return length > 0 ? [`${length} ${status}`] : [];
  });
  if (counts.length === 0) return [];
  return [`The platform took ${counts.join(' and ')}${since.length > 0 ? ` (${since.join(', ')})` : ''}.`];
}

function troubleOfMessage(message: MessageRecord, story: Story): string[] {
  const { status, reason, detail, broadcast_id } = message;
  return status === 'failed' && !leavesDeadLetter(message, reason)
    ? [`Not sent (${reason}: ${detail}). The broadcast ${broadcast_id} went on without it.`]
    : troubleOf(message, nounOf(message), 'outbound-sender', story);
}

function silenceOf({ route = '' }: EventRecord): string {
  if (route.endsWith('/relevo:ticket')) return 'No reply: a ticket is open, so the event went to its agents.';
  if (route.endsWith('/relevo:support_chat'))
    return 'It was written in the support chat, which no route hears.';
  return `No reply: route ${route} handled the event and gave none.`;
}

function verdictOfEvent(event: EventRecord, story: Story): string[] {
  const { type, status, replies, calls, into, detail } = event;
  if (into) return [`Gathered into another event. To see what became of it: relevo trace ${into.id}`];
  if (status === 'dropped')
    return [
      `${event.reason === 'state_conflict' ? 'A write of state' : 'A late answer'} was dropped: ${detail}.`,
    ];
  // News of a message's delivery is in that message's trace, and no one expects a reply to it.
  const wantsReply = type !== 'status' && !isRaised(event);
  if (wantsReply && status === 'unrouted')
    return ["No reply: none of the tenant's routes matches the event."];
  if (wantsReply && replies === 0 && !calls) return [silenceOf(event)];
  return troubleOf(event, 'event', 'router', story);
}

/** How things stand now, and what to do about it: the answer to "why did this user get no reply?". */
export function verdictOf(story: Story): string[] {
  const events = latestReplays(story.events).filter((event) => !isLateEnding(event));
  const messages = latestReplays(story.messages).filter(({ courtesy }) => !courtesy);
  const made = events.reduce((sum, { replies = 0, calls = 0 }) => sum + replies + calls, 0);
  return [
    ...successesOf(messages),
    ...events.flatMap((event) => verdictOfEvent(event, story)),
    ...(made > messages.length
      ? [
          `Not yet: outbound-sender has not taken ${countOf(made - messages.length, 'message')} from the router's outbox or the broker.`,
        ]
      : []),
    ...messages.flatMap((message) => troubleOfMessage(message, story)),
    ...story.dead_letters.map(
      ({ id, stage, reason, detail }) =>
        `Failed in ${stage} (${reason}: ${detail}). To try again: relevo dlq retry ${id}`,
    ),
  ];
}
