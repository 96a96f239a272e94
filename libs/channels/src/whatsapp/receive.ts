import { type EventContent, isRecord, KIB, LIMITS, type WhatsAppBot } from '#contracts';
import type { Reception } from '../adapter.js';
import { type Fields, hashOf, readFields, readId, readList } from '../shared/fields.js';
import { readUnixTime } from '../shared/times.js';
import { toEnvelope } from './envelope.js';
import { indexContacts } from './identity.js';
import {
  type ItemReader,
  readCall,
  readCallError,
  readCallStatus,
  readEcho,
  readError,
  readMessage,
  readPreference,
  readStatus,
} from './items.js';
import { findNumber, hearerOfAccount } from './numbers.js';

/** The fields whose value holds lists of items, and how each list is read. A call has statuses too. */
const LISTS_OF_FIELD = new Map<unknown, [list: string, read: ItemReader][]>([
  ['messages', Object.entries({ messages: readMessage, statuses: readStatus, errors: readError })],
  ['calls', Object.entries({ calls: readCall, statuses: readCallStatus, errors: readCallError })],
  ['smb_message_echoes', Object.entries({ message_echoes: readEcho })],
  ['user_preferences', Object.entries({ user_preferences: readPreference })],
]);

function isolate({ id, time }: Fields, change: unknown): object {
  return toEnvelope({ id, time, changes: [change] });
}

function addMalformed(into: Reception, detail: string, payload: unknown): void {
  into.strays.push({ dedupeKey: `malformed:${hashOf(payload)}`, reason: 'malformed_item', detail, payload });
}

function addUnowned(into: Reception, dedupeKey: string, numberId: string | undefined, payload: object): void {
  const cause =
    numberId === undefined
      ? { reason: 'malformed_item', detail: 'the change names no phone_number_id' }
      : { reason: 'unknown_number', detail: `phone_number_id ${numberId} is not among the bot's numbers` };
  into.strays.push({ dedupeKey, ...cause, payload });
}

function addItems(
  into: Reception,
  bot: WhatsAppBot,
  entry: Fields,
  field: unknown,
  value: Fields,
  nowMs: number,
): void {
  const { messaging_product, metadata } = value;
  const numberId = readId(readFields(metadata).phone_number_id);
  const tenantId = findNumber(bot, numberId)?.tenant;
  const contacts = indexContacts(value.contacts);
  const lists = LISTS_OF_FIELD.get(field) ?? [];
  const shared = Object.fromEntries(
    Object.entries(value).filter(([name]) => lists.every(([list]) => list !== name)),
  );

  for (const [list, read] of lists) {
    for (const raw of readList(value[list])) {
      const { key, content, contact } = read(raw, contacts, nowMs);
      const dedupeKey = `${numberId ?? ''}:${key}`;
      if (tenantId === undefined) {
        const alone = { messaging_product, metadata, contacts: contact && [contact], [list]: [raw] };
        addUnowned(into, dedupeKey, numberId, isolate(entry, { field, value: alone }));
      } else {
        content.account_id = numberId;
        const around = { ...shared, contacts: contact && [contact] };
        const envelope = { entry: { id: entry.id, time: entry.time }, field, list, value: around };
        into.occurrences.push({ dedupeKey, tenantId, content, envelope });
      }
    }
  }
}

/** A change that is one event as a whole: news of an account, a template and so on. */
function addNotice(into: Reception, bot: WhatsAppBot, entry: Fields, change: Fields): void {
  const { metadata } = readFields(change.value);
  const numberId = readId(readFields(metadata).phone_number_id);
  // What concerns one number must not fall to the account's tenant because that number is not listed.
  const isOfNumber = metadata !== undefined || change.field === 'messages';
  const tenantId = isOfNumber ? findNumber(bot, numberId)?.tenant : hearerOfAccount(bot, readId(entry.id));
  // The time tells a template's second approval from a repeat of its first.
  const dedupeKey = `notice:${hashOf(entry.id, entry.time, change)}`;
  if (tenantId === undefined) {
    addUnowned(into, dedupeKey, numberId, isolate(entry, change));
    return;
  }
  const content: EventContent = {
    type: 'other',
    platform_type: readId(change.field) ?? 'unknown',
    account_id: numberId,
    business_account_id: isOfNumber ? undefined : readId(entry.id),
    sent_at: readUnixTime(entry.time),
    attachments: [],
    raw: change.value ?? change,
  };
  const envelope = { entry: { id: entry.id, time: entry.time }, field: change.field };
  into.occurrences.push({ dedupeKey, tenantId, content, envelope });
}

function addChange(into: Reception, bot: WhatsAppBot, entry: Fields, change: unknown, nowMs: number): void {
  if (!isRecord(change)) {
    addMalformed(into, 'a change is not an object', isolate(entry, change));
    return;
  }
  const value = readFields(change.value);
  const field = change.field ?? 'messages';
  const hasItems = LISTS_OF_FIELD.get(field)?.some(([list]) => readList(value[list]).length > 0);
  if (hasItems) addItems(into, bot, entry, field, value, nowMs);
  else addNotice(into, bot, entry, change);
}

function countParts(entries: readonly unknown[]): number {
  let count = entries.length;
  for (const entry of entries) {
    for (const change of readList(readFields(entry).changes)) {
      const { field, value } = readFields(change);
      count += 1;
      for (const [list] of LISTS_OF_FIELD.get(field ?? 'messages') ?? [])
        count += readList(readFields(value)[list]).length;
    }
  }
  return count;
}

/** Each of its changes repeats these. */
function hasPlainHead({ id, time }: Fields): boolean {
  return JSON.stringify([id, time]).length <= KIB;
}

export function receive(bot: WhatsAppBot, payload: unknown, nowMs: number): Reception {
  const reception: Reception = { occurrences: [], strays: [], acknowledgement: { status: 200 } };
  const entries = readFields(payload).entry ?? undefined;
  if (entries === undefined) addMalformed(reception, 'the body has no "entry"', payload);
  if (countParts(readList(entries)) > LIMITS.webhookParts) {
    addMalformed(reception, `the body has over ${LIMITS.webhookParts} entries, changes and items`, payload);
    return reception;
  }

  for (const item of readList(entries)) {
    const entry = readFields(item);
    const changes = entry.changes ?? undefined;
    if (changes === undefined) addMalformed(reception, 'an entry has no "changes"', toEnvelope(item));
    else if (!hasPlainHead(entry))
      addMalformed(reception, 'an entry has an overlong "id" or "time"', toEnvelope(item));
    else for (const change of readList(changes)) addChange(reception, bot, entry, change, nowMs);
  }
  return reception;
}
