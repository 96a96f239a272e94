import { expect, it } from 'vitest';
import { isLoopback } from '../src/http/webhook-client.js';

it.each([
  ['http://127.0.0.1:3000/hook', true],
  ['http://localhost/hook', true],
  ['http://[::1]/hook', true],
  ['https://bot.example.test/hook', false],
  ['http://127.0.0.1.example.test/', false],
  ['http://localhost@example.test/', false],
])('judges whether %s may be dialled', (url, expected) => {
  expect(isLoopback(new URL(url))).toBe(expected);
});
