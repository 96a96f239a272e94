import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { type BotEvent, chatNamesSchema, deriveId, groupBy, raiseTask, type Shipment } from '#contracts';
import { Database, type Effect, statement } from '#database';
import { Outbox } from '#outbox';
import { SpanKind, startSpan } from '#telemetry';
import { type OwnRoute, taskRoute } from '../extensions/extension.js';
import { userKeyOf } from '../identity/user-key.js';
import { SCHEMA } from '../schema.js';
import { commitChanges, rename } from './changes.js';
import { type Move, moveOf, namesIn, roundsOf } from './move.js';
import { muteEffects, type MuteReason } from './mutes.js';
import { chatKeyOf } from './names.js';

/** Every tenant's events wait for these. No real chat changes its id this often within one batch. */
const ROUNDS_AT_ONCE = 5;

const MOVE_TASK = 'subscription_move';
const taskSchema = z.looseObject({ version: z.literal(1), from: chatNamesSchema, to: chatNamesSchema });

const READDRESS = statement(`
  UPDATE ${SCHEMA}.subscriptions s SET
    destination = destination || jsonb_build_object('chat_id', address), destination_key = address_key, mute_keys = keys,
    chat = CASE WHEN chat->>'id' = ANY (former_names) THEN chat || jsonb_build_object('id', new_id) ELSE chat END
  FROM json_to_recordset($2)
    AS move (former_key uuid, former_names text[], address text, address_key uuid, keys uuid[], new_id text)
  WHERE s.destination_key = ANY ($1) AND s.destination_key = former_key`);

/** Being removed from a group says nothing of the supergroup that it became. */
const SELECT_WISHES = statement<{ key: string; reason: MuteReason; at_ms: number }>(`
  SELECT key, reason, date_part('epoch', changed_at) * 1000 AS at_ms FROM ${SCHEMA}.mutes
  WHERE key = ANY ($1) AND lifted_at IS NULL AND reason <> 'blocked'`);

const SELECT_SUBSCRIBED = statement<{ user_key: string }>(
  `SELECT DISTINCT user_key FROM ${SCHEMA}.subscriptions WHERE user_key = ANY ($1)`,
);

function readdressingsOf({ event, to, formerNames, formerKeys, keys }: Move): object[] {
  const address = to.phone ?? to.chat_id;
  const address_key = chatKeyOf(event, event.account_id, address);
  const change = { former_names: formerNames, address, address_key, keys, new_id: to.chat_id };
  return formerKeys.map((former_key) => ({ former_key, ...change }));
}

function formerUserKeysOf({ event, formerNames }: Move): string[] {
  return formerNames.map((name) => userKeyOf(event, name));
}

/** A bot's tasks share a lane, since one move leads on from another. */
function taskFor({ event }: Move): Shipment {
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
    await this.make([moveOf(event, migration)]);
    return { answer: {} };
  });

  constructor(
    private readonly database: Database,
    private readonly outbox: Outbox,
  ) {}

  async follow(events: readonly BotEvent[]): Promise<void> {
    const rounds = roundsOf(
      events.flatMap((event) => (event.migration ? moveOf(event, event.migration) : [])),
    );
    for (const round of rounds.slice(0, ROUNDS_AT_ONCE)) await this.make(round);
    const tasks = rounds.slice(ROUNDS_AT_ONCE).flat().map(taskFor);
    if (tasks.length > 0) await this.outbox.add(tasks.map((task) => this.outbox.rowOf(task)));
  }

  private async make(moves: Move[]): Promise<void> {
    const formerKeys = moves.flatMap((move) => move.formerKeys);
    await this.database.run(READDRESS, [formerKeys, JSON.stringify(moves.flatMap(readdressingsOf))]);
    const ofUsers = moves.filter(({ isUser }) => isUser);
    if (ofUsers.length === 0) return;
    const effects = await this.wishesCarriedBy(ofUsers);
    if (effects.length > 0) await this.outbox.add([], effects);
    await this.renameSubscribers(ofUsers);
  }

  private async wishesCarriedBy(moves: Move[]): Promise<Effect[]> {
    const rows = await this.database.run(SELECT_WISHES, [moves.flatMap(({ formerKeys }) => formerKeys)]);
    const wishes = groupBy(rows, ({ key }) => key);
    return moves.flatMap(({ event, to, formerKeys }) =>
      formerKeys
        .flatMap((key) => wishes.get(key) ?? [])
        .flatMap(({ reason, at_ms }) =>
          muteEffects(event, event.account_id, namesIn(to), {
            reasons: [reason],
            isMuted: true,
            atMs: at_ms,
          }),
        ),
    );
  }

  private async renameSubscribers(moves: Move[]): Promise<void> {
    const rows = await this.database.run(SELECT_SUBSCRIBED, [moves.flatMap(formerUserKeysOf)]);
    const subscribed = new Set(rows.map(({ user_key }) => user_key));
    const renamings = moves
      .filter((move) => formerUserKeysOf(move).some((key) => subscribed.has(key)))
      .map(({ event, to, formerNames }) => ({
        member: { ...event, user: { id: to.chat_id, phone: to.phone } },
        formerNames,
      }));
    for (const own of groupBy(renamings, ({ member }) => `${member.tenant_id} ${member.bot_id}`).values()) {
      const members = own.map(({ member }) => member);
      const effects = own.map(({ member, formerNames }) => rename(member, formerNames));
      await commitChanges(this.outbox, own[0].member.tenant_id, members, effects);
    }
  }
}
