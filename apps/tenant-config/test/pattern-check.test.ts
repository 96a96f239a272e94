import { RE2JS } from 're2js';
import { expect, it, vi } from 'vitest';
import { PatternCheck } from '../src/configuration/pattern-check.js';

const withPatterns = (...patterns: string[]) => ({
  tenants: [{ routes: patterns.map((text) => ({ when: { text } })) }],
});

it('compiles each new pattern once, however often the edit starts again', async () => {
  const compile = vi.spyOn(RE2JS, 'compile');
  const check = new PatternCheck({ tenantId: 'acme' });
  for (let tries = 0; tries < 2; tries += 1)
    await check.require(withPatterns('old', 'new', 'new'), withPatterns('old'));
  expect(compile.mock.calls).toEqual([['new']]);
});

it("names each that is no pattern, a profile's too", async () => {
  const given = { ...withPatterns('a', '(?=a)'), profiles: withPatterns('(ab|c){999}').tenants };
  await expect(new PatternCheck({}).require(given, {})).rejects.toThrow(
    /^tenants\[0].routes\[1].when.text: is not an RE2 pattern.*; profiles\[0].routes\[0].when.text: .*1000 steps$/,
  );
});
