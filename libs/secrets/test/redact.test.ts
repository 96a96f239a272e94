import { expect, it } from 'vitest';
import { redact } from '#secrets';

const SECRETS = ['sk_live_Ab12Cd34Ef56Gh78', 'hunter2', 'no', undefined];

it.each([
  ['key sk_live_Ab12Cd34Ef56Gh78 is bad 🔑', 'key [redacted] is bad 🔑'],
  ['got "sk_live_ab12cd34…"', 'got "[redacted]…"'],
  ['…Cd34Ef56Gh78, hunter2 and hunter2', '…[redacted], [redacted] and [redacted]'],
  ['no sk_live_ key was given', 'no sk_live_ key was given'],
  ['', ''],
])('turns %j into %j', (text, expected) => {
  expect(redact(text, SECRETS)).toBe(expected);
});

it('drops the end of a long text instead of leaving it unsearched', () => {
  expect(redact(`${'x'.repeat(1_000_000)}hunter2`, SECRETS)).toBe('x'.repeat(2000));
});
