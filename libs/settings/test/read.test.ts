import { expect, it } from 'vitest';
import { z } from 'zod';
import { readSettings } from '#settings';

const read = (name: string) => () => readSettings(z.object({}), { [name]: '1' });

it.each([
  ['TELEGRAM_API_ROOTS', 'TELEGRAM_API_ROOT'],
  ['RELEVO_SHARD', 'RELEVO_SHARDS'],
])('refuses %s as a misspelling of %s', (name, meant) => {
  expect(read(name)).toThrow(`did you mean ${meant}?`);
});

it.each(['TELEGRAM_API_PORT', 'DISCORD_API_HOST', 'RELEVO_PORT', 'RELEVO_ROUTER_SERVICE_HOST'])(
  "passes by %s, which is another program's",
  (name) => {
    expect(read(name)()).toEqual({});
  },
);
