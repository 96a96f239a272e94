import { Injectable } from '@nestjs/common';
import { type BotEvent, clamp, deriveId, GATHERING, originOf } from '#contracts';
import { filesOf, MediaLinks } from '#media';
import type { ActionContext, ActionResult, Consequences } from '../../actions/action.js';
import { type Act, Desk, OBSTACLES } from '../desk.js';
import { authorOf, closingIdOf, isLiveLocationMove } from '../entry.js';
import type { Ticket } from '../ticket.js';
import { carry } from './carry.js';
import { type Intent, intentOf } from './intent.js';
import { type ChatMessage, pair, Pairings } from './pairings.js';
import { quotesTheBot } from './place.js';
import { Posts } from './posts.js';
import { MISTAKES, refusalPost, UNKNOWN_POST } from './wording.js';

/** How long a reply waits for the id of a post that is being sent, and for a colleague's reply to be paired. */
const POST_PATIENCE_MS = 300_000;
const REPLY_PATIENCE_MS = 2000;
/** How long an album's item waits for the others, any of which may have the caption. */
const ALBUM_PATIENCE_MS = 1000;
const ALBUM_ITEMS_MAX = 10;
const LOOK_AGAIN_MS = { min: 50, max: 2000 };

function inChat({ bot_id, chat }: BotEvent, message_id: string): ChatMessage {
  return { bot_id, chat_id: chat?.id ?? '', message_id };
}

/** A command from a Discord message's menu quotes it too, but has no id. */
function isWrittenByPerson(event: BotEvent): boolean {
  const { type, message_id, forwarded } = event;
  const isWritten = type === 'message' || (type === 'edit' && !isLiveLocationMove(event));
  return isWritten && message_id !== undefined && !forwarded && originOf(event) === 'user';
}

/** An item with a command pairs its album, which keeps the later ones from the user. */
function albumOf(event: BotEvent): ChatMessage | undefined {
  return event.album_id === undefined ? undefined : inChat(event, `album ${event.album_id}`);
}

function isReply(intent: Intent): intent is Intent & { kind: 'reply' } {
  return 'kind' in intent && intent.kind === 'reply';
}

async function isCommandBehind({ event, job }: ActionContext): Promise<boolean> {
  const behind = await job.followers().peek(ALBUM_ITEMS_MAX, GATHERING.bytesMax);
  return behind.some(
    ({ parcel }) =>
      parcel?.body.type === 'message' &&
      parcel.body.album_id === event.album_id &&
      !isReply(intentOf(parcel.body)),
  );
}

/** Hears the support chat. Only a person's reply to one of a ticket's messages does anything. */
@Injectable()
export class Agents {
  constructor(
    private readonly pairings: Pairings,
    private readonly desk: Desk,
    private readonly posts: Posts,
    private readonly media: MediaLinks,
  ) {}

  async hear(context: ActionContext): Promise<ActionResult> {
    const { event, bot } = context;
    const { reply_to, message_id } = event;
    if (!reply_to || !isWrittenByPerson(event)) return { answer: {} };

    // By Postgres's clock alone, since ingest's may differ from this one's.
    const { ageMs } = context.job;
    if (event.album_id !== undefined && ageMs < ALBUM_PATIENCE_MS)
      return { waitMs: ALBUM_PATIENCE_MS - ageMs };

    const { ticket, hasUnsent } = await this.pairings.find(event, inChat(event, reply_to.message_id));
    if (ticket) return { answer: {}, ...(await this.obey(ticket, context)) };

    const isToBot = quotesTheBot(event, bot);
    if (ageMs < (isToBot && hasUnsent ? POST_PATIENCE_MS : REPLY_PATIENCE_MS))
      return { waitMs: clamp(ageMs / 2, LOOK_AGAIN_MS.min, LOOK_AGAIN_MS.max) };
    const notice = isToBot
      ? this.posts.announce(undefined, UNKNOWN_POST, context, { quoted: message_id })
      : undefined;
    return { answer: {}, ...notice };
  }

  private async obey(ticket: Ticket, context: ActionContext): Promise<Consequences | undefined> {
    const { event } = context;
    const [intent, album] = [intentOf(event), albumOf(event)];
    if (!album) return this.act(ticket, intent, context);
    if (isReply(intent)) {
      const isHeldBack =
        (await this.pairings.find(event, album)).ticket !== undefined || (await isCommandBehind(context));
      return this.act(ticket, isHeldBack ? { ...intent, kind: 'note' } : intent, context);
    }
    const consequences = await this.act(ticket, intent, context);
    return { ...consequences, effects: [...(consequences?.effects ?? []), pair(ticket, album)] };
  }

  private async act(
    ticket: Ticket,
    intent: Intent,
    context: ActionContext,
  ): Promise<Consequences | undefined> {
    const { event, span } = context;
    const refuse = (why: string): Consequences | undefined =>
      this.posts.announce(ticket, refusalPost(ticket, why), context, { quoted: event.message_id });
    if ('mistake' in intent) return refuse(MISTAKES[intent.mistake]);

    const act = this.actOf(ticket, event, intent);
    const obstacle = await this.desk.submit(ticket, act, span);
    if (obstacle) return refuse(OBSTACLES[obstacle]);
    // An answer to a colleague's note is not for the user.
    return act.content && event.message_id
      ? { effects: [pair(ticket, inChat(event, event.message_id))] }
      : undefined;
  }

  private actOf(ticket: Ticket, event: BotEvent, { kind, text }: Pick<Act['entry'], 'kind' | 'text'>): Act {
    const id = kind === 'closing' ? closingIdOf(ticket.id) : deriveId('ticket-entry', ticket.id, event.id);
    const files = filesOf(event);
    const { tenant_id, bot_id } = ticket.whereabouts;
    const attachments =
      kind === 'reply' && files.length > 0 ? carry(files, tenant_id, bot_id, this.media) : undefined;
    return {
      entry: { id, kind, text, files, ...authorOf(event) },
      fingerprint: event.id,
      content: kind === 'reply' ? { text, attachments } : undefined,
      origin: event.message_id,
    };
  }
}
