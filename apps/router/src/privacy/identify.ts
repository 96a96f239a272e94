import { chatLaneOf, conversationIdOf } from '#contracts';
import type { Person } from '#privacy';
import { type Alias, aliasKeyOf } from '../identity/alias-book.js';
import type { ConversationRecord, IdentityRecords, UserRecord } from './identity-records.js';

/** Each pass can find ids that lead to more, as when a user wrote to two numbers under different ones. */
const PASSES_MAX = 4;

/** A WhatsApp number or a Telegram business connection. Aliases hold within one. */
type Account = string | undefined;

function union<Item>(...lists: Item[][]): Item[] {
  return [...new Set(lists.flat())];
}

function conversationAt(
  person: Person,
  account_id: Account,
  chatId: string | null,
  threadId?: string | null,
  userId?: string,
): string {
  const chat = chatId === null ? undefined : { id: chatId, kind: '', thread_id: threadId ?? undefined };
  return conversationIdOf(person, { account_id, chat }, userId);
}

/** What one account's aliases add to a person. `originals` are the ids that their private conversation is keyed by. */
async function familyAt(
  records: IdentityRecords,
  person: Person,
  account_id: Account,
  conversations: ConversationRecord[],
): Promise<{ originals: string[]; aliases: Alias[] }> {
  const keyOf = (name: string): string => aliasKeyOf({ ...person, account_id }, name);
  const isTaken = ({ original }: Alias): boolean =>
    conversations.some(({ id }) => id === conversationAt(person, account_id, original));
  const named = await records.aliases(person.ids.map(keyOf));
  const originals = person.ids.map((id) => {
    const alias = named.find(({ key }) => key === keyOf(id));
    // A number that was given up is its last user's until someone else writes from it.
    return alias ? (alias.former !== null && !isTaken(alias) ? alias.former : alias.original) : id;
  });
  const related = (await records.aliases([], originals)).filter(({ key, name }) => key === keyOf(name));
  const givenUp = related.filter(({ original }) => !originals.includes(original));
  const successors = await records.conversations({
    ...person,
    chats: givenUp.map(({ name }) => name),
  });
  const isTheirs = ({ original }: Alias): boolean =>
    originals.includes(original) ||
    !successors.some(({ id }) => id === conversationAt(person, account_id, original));
  return { originals, aliases: related.filter(isTheirs) };
}

/** Of the conversations that they wrote in last, those that are keyed by their id, and so are not shared. */
async function ownInGroups(
  records: IdentityRecords,
  person: Person,
  conversations: ConversationRecord[],
): Promise<string[]> {
  const keyOf = ({ account_id, chat_id }: ConversationRecord): string =>
    aliasKeyOf({ ...person, account_id: account_id ?? undefined }, chat_id ?? '');
  const moved = new Map((await records.aliases(conversations.map(keyOf))).map((alias) => [alias.key, alias]));
  return conversations
    .filter((conversation) => {
      const { id, account_id, chat_id, thread_id } = conversation;
      // One that began before word of the group's new id is keyed by that id.
      return [moved.get(keyOf(conversation))?.original ?? chat_id, chat_id].some((chatId) =>
        person.ids.some(
          (userId) => id === conversationAt(person, account_id ?? undefined, chatId, thread_id, userId),
        ),
      );
    })
    .map(({ id }) => id);
}

async function numbersWrittenTo(
  records: IdentityRecords,
  person: Person,
  numbers: string[],
): Promise<string[]> {
  const keysAt = (account_id: string): string[] =>
    person.ids.map((id) => aliasKeyOf({ ...person, account_id }, id));
  const found = new Set((await records.aliases(numbers.flatMap(keysAt))).map(({ key }) => key));
  return numbers.filter((number) => keysAt(number).some((key) => found.has(key)));
}

/** Only then may a number lead to an unknown id. Once they are erased, whoever is left with it is an earlier user. */
function isFirstLook({ chat_lanes }: Person): boolean {
  return chat_lanes.length === 0;
}

/** A user's row pairs an id with a number. Aliases know better if it has changed hands, but a group makes none. */
async function pairedIds(
  records: IdentityRecords,
  person: Person,
  users: UserRecord[],
  accounts: Account[],
  theirs: Alias[],
): Promise<string[]> {
  const ids: string[] = [];
  // Their first message may have been on its way until now.
  const isUnmet = person.ids.length === 1 && person.aliases.length === 0;
  for (const { platform_id, phone } of users) {
    if (phone === null) continue;
    const aliases = await records.aliases(
      accounts.map((account_id) => aliasKeyOf({ ...person, account_id }, phone)),
    );
    const isStillTheirs = aliases.every(({ key }) => theirs.some((alias) => alias.key === key));
    const mayBeThem = isFirstLook(person) || isUnmet || person.ids.includes(platform_id);
    if (aliases.length === 0 && mayBeThem) ids.push(platform_id, phone);
    else if (isStillTheirs && person.ids.includes(platform_id)) ids.push(phone);
  }
  return ids;
}

async function widen(records: IdentityRecords, person: Person, numbers: string[]): Promise<Person> {
  const [users, conversations, subscribedChats] = await Promise.all([
    records.users(person),
    records.conversations(person),
    records.subscribedChats(person),
  ]);
  const written = await numbersWrittenTo(records, person, numbers);
  const accounts = union<Account>(
    [undefined],
    written,
    conversations.map(({ account_id }) => account_id ?? undefined),
  );
  const theirUsers = users.filter(({ platform_id }) => person.ids.includes(platform_id));
  const directChats = union(
    theirUsers.flatMap(({ direct_chats }) => direct_chats),
    subscribedChats,
  );
  const threads = union(
    [null],
    conversations.map(({ thread_id }) => thread_id),
  );

  // One that began before word of a new id is keyed by that id. A number may have been someone else's.
  const leftBehind = person.ids.filter((id) => !/^\d+$/.test(id));

  const aliases: Alias[] = [];
  const own = await ownInGroups(records, person, conversations);
  for (const account of accounts) {
    const family = await familyAt(records, person, account, conversations);
    aliases.push(...family.aliases);
    for (const chatId of union(family.originals, directChats, leftBehind)) {
      const ids = threads.map((thread) => conversationAt(person, account, chatId, thread));
      // The first even if it is not stored yet: its events may be waiting.
      own.push(...ids.filter((id, index) => index === 0 || conversations.some((stored) => stored.id === id)));
    }
  }

  const paired = users.length === 0 && isFirstLook(person) ? await records.subscribers(person) : users;
  const ids = union(
    person.ids,
    aliases.flatMap(({ name, holder }) => (holder === null ? [name] : [name, holder])),
    await pairedIds(records, person, paired, accounts, aliases),
  );
  const chats = union(person.chats, ids, directChats);
  const lanes = union(accounts, numbers).flatMap((account_id) =>
    chats.map((chat_id) => chatLaneOf({ ...person, to: { account_id, chat_id } })),
  );
  return {
    ...person,
    ids,
    chats,
    chat_lanes: union(person.chat_lanes, lanes),
    conversations: union(person.conversations, own),
    aliases: union(
      person.aliases,
      aliases.map(({ key }) => key),
    ),
  };
}

/** Adds all else that a user is stored under. `numbers` are the tenant's on a WhatsApp bot. */
export async function identify(records: IdentityRecords, given: Person, numbers: string[]): Promise<Person> {
  let person = given;
  for (let pass = 0; pass < PASSES_MAX; pass += 1) {
    const wider = await widen(records, person, numbers);
    if (wider.chats.length === person.chats.length) return wider;
    person = wider;
  }
  return person;
}
