import { expect, it } from 'vitest';
import { AliasBook, aliasKeysOf } from '../src/identity/alias-book.js';
import { change, from } from './whatsapp-events.js';

/** Takes each event in a batch of its own, as the router may, and names their conversations a, b, c… */
function conversationsOf(events) {
  const stored = new Map();
  const ids = events.map((event) => {
    const book = new AliasBook(aliasKeysOf(event).flatMap((key) => stored.get(key) ?? []));
    const id = book.conversationOf(event);
    for (const [key, alias] of book.changed) stored.set(key, alias);
    return id;
  });
  return ids.map((id) => 'abc'[[...new Set(ids)].indexOf(id)]).join('');
}

const byIds = change(['US.1', '1'], ['US.2', '2']);
const byPhones = change(['1', '1'], ['2', '2']);

it.each([
  ['a phone that gains a user id', [from('1', '1'), from('US.1', '1'), from('US.1')], 'aaa'],
  ['a user id that loses it', [from('US.1', '1'), from('1', '1'), from('US.1')], 'aaa'],
  [
    'a number that passes to another user',
    [from('US.1', '1'), from('1', '1'), from('US.2', '1'), from('1', '1')],
    'aabb',
  ],
  ['a hidden number that is written to', [from('US.1'), from('1', '1'), from('US.1', '1')], 'aba'],
  ['a change of number', [from('US.1', '1'), byIds, from('US.2'), from('2', '2')], 'aaaa'],
  ['a change known by phones alone', [from('US.1', '1'), byPhones, from('US.2', '2')], 'aaa'],
  ['a change that is repeated', [from('1', '1'), byPhones, byPhones, from('2', '2')], 'aaaa'],
  ['a change that is overtaken', [from('US.1', '1'), from('US.2', '2'), byIds, from('US.2', '2')], 'abaa'],
  ["the old number's next holder", [from('1', '1'), byPhones, from('US.9', '1'), from('2', '2')], 'aaba'],
  ['two changes', [from('US.1', '1'), byIds, change(['US.2', '2'], ['US.3', '3']), from('US.3')], 'aaaa'],
  [
    'a new user id on the same number',
    [from('US.1', '1'), change(['US.1', '1'], ['US.2', '1']), from('US.2', '1')],
    'aaa',
  ],
  ["another of the business's numbers", [from('1', '1'), from('US.1', '1', { account_id: '102' })], 'ab'],
])('finds the conversations of %s', (_, events, expected) => {
  expect(conversationsOf(events)).toBe(expected);
});
