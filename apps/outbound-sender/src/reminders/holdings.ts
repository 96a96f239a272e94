import { DAY_MS, REMINDER_LIMITS } from '#contracts';
import type { Bind } from '#database';
import {
  ERASED_ENDING,
  type Expiry,
  type Holding,
  type Person,
  SCHEDULE_HOLDING,
  showParcel,
  without,
} from '#privacy';
import { SCHEMA } from '../schema.js';

function isTheirs({ bot_id, chats, conversations }: Person, bind: Bind): string {
  return `t.bot_id = ${bind(bot_id)} AND (t.chat_id = ANY (${bind(chats)}) OR t.conversation_id = ANY (${bind(conversations)}))`;
}

/** Leaves what an erased job leaves, so that a message on its way from the schedule is dropped as a repeat. */
const erasing = (ids: string): string => `
  WITH erased AS (DELETE FROM ${SCHEMA}.reminders WHERE id = ANY (${ids}) RETURNING id, fingerprint, tenant_id),
  barred AS (
    INSERT INTO ${SCHEMA}.inbox (id, replay, lane, accepted_at, fingerprint, tenant_id)
    SELECT id, 0, id, now(), fingerprint, tenant_id FROM erased ON CONFLICT DO NOTHING RETURNING id, tenant_id
  )
  INSERT INTO ${SCHEMA}.endings (id, replay, tenant_id, ending)
  SELECT id, 0, tenant_id, ${ERASED_ENDING} FROM barred ON CONFLICT DO NOTHING`;

/** To be erased before the lanes, which is where they go. */
export const SCHEDULED_HOLDINGS: Holding[] = [
  SCHEDULE_HOLDING,
  {
    table: 'reminders',
    json: ['parcel'],
    show: (row, person) => showParcel(without(row, 'fingerprint'), person),
    user: { where: isTheirs, erase: (rows, _person, bind) => erasing(bind(rows.map(({ id }) => id))) },
  },
];

export const PRESSABLES_HOLDING: Holding = {
  table: 'pressables',
  json: ['delivery'],
  show: (row) => without(row, 'key'),
  user: { where: isTheirs },
};

export const PRESSABLES_KEPT_MS = REMINDER_LIMITS.pressDays * DAY_MS;

export const REMINDER_EXPIRIES: Expiry[] = [
  { setting: 'history_days', table: `${SCHEMA}.pressables`, datedBy: 'sent_at', keptMs: PRESSABLES_KEPT_MS },
  {
    setting: 'history_days',
    table: `${SCHEMA}.reminders`,
    datedBy: 'needed_until',
    erase: `
      UPDATE ${SCHEMA}.reminders SET (lane, trace_id, conversation_id, chat_id, key, parcel) = (id, NULL, NULL, NULL, NULL, NULL)
      WHERE id IN (SELECT id FROM expired)`,
  },
];
