import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { adapterFor } from '#channels';
import {
  type BotEvent,
  type ChatNames,
  chatNamesSchema,
  deriveId,
  groupBy,
  raiseTask,
  type Shipment,
} from '#contracts';
import { Database, statement } from '#database';
import { Outbox } from '#outbox';
import { SpanKind, startSpan } from '#telemetry';
import { type OwnRoute, taskRoute } from '../extensions/extension.js';
import { userKeyOf } from '../identity/user-key.js';
import { SCHEMA } from '../schema.js';
import { commitChanges, rename } from './changes.js';
import { muteEffects, type MuteReason } from './mutes.js';
import { chatKeyOf } from './names.js';

/** Each takes a few statements, for which every tenant's events wait. */
const AT_ONCE_PER_TENANT = 5;

const MOVE_TASK = 'subscription_move';
const taskSchema = z.looseObject({ version: z.literal(1), from: chatNamesSchema, to: chatNamesSchema });

const READDRESS = statement(`
  UPDATE ${SCHEMA}.subscriptions SET
    destination = destination || jsonb_build_object('chat_id', $2::text), destination_key = $3, mute_keys = $4,
    chat = CASE WHEN chat->>'id' = ANY ($5) THEN chat || jsonb_build_object('id', $6::text) ELSE chat END
  WHERE destination_key = ANY ($1)`);

/** Being removed from a group says nothing of the supergroup that it became. */
const SELECT_WISHES = statement<{ reason: MuteReason; at_ms: number }>(`
  SELECT reason, date_part('epoch', changed_at) * 1000 AS at_ms FROM ${SCHEMA}.mutes
  WHERE key = ANY ($1) AND lifted_at IS NULL AND reason <> 'blocked'`);

const SELECT_ANY = statement(`SELECT FROM ${SCHEMA}.subscriptions WHERE user_key = ANY ($1) LIMIT 1`);

function namesIn({ chat_id, phone }: ChatNames): string[] {
  return phone === undefined ? [chat_id] : [chat_id, phone];
}

/** A bot's tasks share a lane, since one move may lead on from another. */
function taskFor(event: BotEvent): Shipment {
  const span = startSpan(
    { service: 'router', tenantId: event.tenant_id },
    { name: 'change subscriptions', kind: SpanKind.PRODUCER },
  );
  span.end();
  return raiseTask(
    event,
    { id: deriveId(MOVE_TASK, event.id), span },
    { name: MOVE_TASK, queue: `${MOVE_TASK} ${event.bot_id}`, data: { version: 1, ...event.migration } },
  );
}

/** Takes subscriptions and opt-outs along when a Telegram group or a WhatsApp user gets a new id. */
@Injectable()
export class Moves {
  readonly route: OwnRoute = taskRoute(MOVE_TASK, taskSchema, async (migration, { event }) => {
    await this.follow({ ...event, migration });
    return { answer: {} };
  });

  constructor(
    private readonly database: Database,
    private readonly outbox: Outbox,
  ) {}

  /** Follows a tenant's first few now, and leaves the rest to tasks. */
  async followAll(events: BotEvent[]): Promise<void> {
    const moves = events.filter(({ migration }) => migration);
    const byTenant = [...groupBy(moves, ({ tenant_id }) => tenant_id).values()];
    for (const event of byTenant.flatMap((own) => own.slice(0, AT_ONCE_PER_TENANT))) await this.follow(event);
    const tasks = byTenant.flatMap((own) => own.slice(AT_ONCE_PER_TENANT)).map(taskFor);
    if (tasks.length > 0) await this.outbox.add(tasks.map((task) => this.outbox.rowOf(task)));
  }

  private async follow(event: BotEvent): Promise<void> {
    const { migration, channel, user } = event;
    if (!migration) return;
    const { from, to } = migration;
    const isUser = adapterFor(channel).knowsUsersByPhone;
    const former = [...namesIn(from), ...(isUser && user ? [user.id] : [])];
    const keyOf = (name: string): string => chatKeyOf(event, event.account_id, name);

    const address = to.phone ?? to.chat_id;
    await this.database.run(READDRESS, [
      former.map(keyOf),
      address,
      keyOf(address),
      namesIn(to).map(keyOf),
      former,
      to.chat_id,
    ]);
    if (isUser) await this.followUser(event, former, to);
  }

  private async followUser(event: BotEvent, former: string[], to: ChatNames): Promise<void> {
    const { tenant_id, account_id } = event;
    const [wishes, held] = await Promise.all([
      this.database.run(SELECT_WISHES, [former.map((name) => chatKeyOf(event, account_id, name))]),
      this.database.run(SELECT_ANY, [former.map((name) => userKeyOf(event, name))]),
    ]);
    const effects = wishes.flatMap(({ reason, at_ms }) =>
      muteEffects(event, account_id, namesIn(to), { reasons: [reason], isMuted: true, atMs: at_ms }),
    );
    if (held.length === 0) return effects.length > 0 ? this.outbox.add([], effects) : undefined;

    const member = { ...event, user: { id: to.chat_id, phone: to.phone } };
    return commitChanges(this.outbox, tenant_id, [member], [...effects, rename(member, former)]);
  }
}
