import { createHash } from 'node:crypto';
import { RE2JS } from 're2js';
import { expect, it, vi } from 'vitest';
import { compilePattern } from '#contracts';

it('remembers little of a text that takes a pattern through thousands of states, and still matches', () => {
  const compile = vi.spyOn(RE2JS, 'compile');
  const pattern = 'a[ab]{20}\\pN\\pL';
  const [isFoundIn, unbounded] = [compilePattern(pattern, 200), RE2JS.compile(pattern)];
  const bytes = createHash('shake256', { outputLength: 4096 }).update('seed').digest();
  const text = [...bytes].map((byte) => 'ab'[byte % 2]).join('');

  expect([isFoundIn(text), unbounded.test(text)]).toEqual([false, false]);
  const [kept, otherwise] = compile.mock.results.map(({ value }) => value.re2().dfa.stateCount);
  expect(kept).toBeLessThan(otherwise / 4);
  expect(isFoundIn(`${text}a${'b'.repeat(20)}1x`)).toBe(true);
});

it('lets a tenant with a few patterns keep more for each', () => {
  const compile = vi.spyOn(RE2JS, 'compile').mockClear();
  for (const count of [1, 25, 200]) compilePattern('a', count);
  expect(compile.mock.results.map(({ value }) => value.re2().dfa.memBudget / 2 ** 20)).toEqual([2, 2, 0.25]);
});
