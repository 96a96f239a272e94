import { Injectable } from '@nestjs/common';
import { adapterFor, type ChannelAdapter } from '#channels';
import { type Bot, type JobRecord, LIMITS, predecessorsOf } from '#contracts';
import { Database } from '#database';
import { History } from '#lanes';
import { SCHEMA } from '../schema.js';
import type { SendAttempt } from './send-attempt.js';

type Dismissal = ReturnType<ChannelAdapter['planCall']>;

/** An edit's first id is that of the message which it changed. A call's record names no message. */
function showedNewMessage({
  kind,
  status,
  apologised,
  is_edit,
  platform_message_ids: ids,
}: JobRecord): boolean {
  if (kind === 'call') return status === 'sent';
  return apologised === true || (Array.isArray(ids) && ids.length > (is_edit ? 1 : 0));
}

export function mayMeetPlaceholder({ message, part, progress }: SendAttempt): boolean {
  return predecessorsOf(message.to) !== undefined && part === 0 && !progress.dismissedPlaceholder;
}

/** Discord shows the first follow-up in place of a placeholder that is left, and to everyone, even if it is private. */
@Injectable()
export class Placeholders {
  private readonly history: History;

  constructor(database: Database) {
    this.history = new History(database, SCHEMA);
  }

  /** The request that takes the placeholder away, unless an earlier reply is known to have taken its place. */
  async dismissalBefore({ message }: SendAttempt, bot: Bot): Promise<Dismissal | undefined> {
    const { tenant_id, to } = message;
    const ids = predecessorsOf(to)?.join();
    const earlier = ids ? await this.history.find({ ids, tenant_id }, LIMITS.repliesPerAnswer) : [];
    if (earlier.some(({ record }) => showedNewMessage(record))) return undefined;

    const adapter = adapterFor(bot.channel);
    const call = adapter.dismissalOf?.(bot, to);
    return call && adapter.planCall(bot, tenant_id, call);
  }
}
