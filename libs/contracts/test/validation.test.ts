import { expect, it } from 'vitest';
import { z } from 'zod';
import { check, quote } from '#contracts';

it.each([
  ['a short text whole', 'a "b" 😀', '"a \\"b\\" 😀"'],
  ['a long one up to its last whole character', `${'a'.repeat(58)}😀😀`, `"${'a'.repeat(58)}😀…"`],
  ['no half of an emoji', `${'a'.repeat(59)}😀`, `"${'a'.repeat(59)}…"`],
])('quotes %s', (_, text, quoted) => {
  expect(quote(text)).toBe(quoted);
});

it('lists the problems of an ordinary document, and looks no further than the first in a very large one', () => {
  const schema = z.array(z.object({ chat_id: z.string() }));
  const listOf = (length: number, item: object) => Array.from({ length }, () => item);
  expect(check(schema, listOf(3, { chatId: '1' })).problems).toHaveLength(3);
  expect(check(schema, listOf(20_000, { chatId: '1' })).problems).toEqual([
    { path: [0, 'chat_id'], message: 'is required' },
  ]);
  expect(check(schema, listOf(20_000, { chat_id: '1' })).value).toHaveLength(20_000);
});
