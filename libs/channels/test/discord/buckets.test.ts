import { expect, it } from 'vitest';
import { buckets } from '../../src/discord/buckets.js';

function placeOf(request: string) {
  const [method, path] = request.split(' ');
  return buckets.placeOf({ method, path: `/v10${path}` });
}

it.each([
  ['PATCH /channels/1/messages/5', 'PATCH /channels/1/messages/6', true, true],
  ['POST /channels/1/messages', 'POST /channels/2/messages', true, false],
  ['PUT /guilds/1/members/5/roles/7', 'DELETE /guilds/1/members/6/roles/8', false, true],
  [
    'PUT /channels/1/messages/5/reactions/a%3A1/@me',
    'PUT /channels/1/messages/5/reactions/b%3A2/@me',
    true,
    true,
  ],
  ['GET /channels/1/messages?limit=5', 'GET /channels/1/messages', true, true],
  ['POST /webhooks/1/one-token', 'POST /webhooks/1/another', true, false],
  ['GET /webhooks/1', 'GET /webhooks/1/token', false, false],
  ['GET /users/5', 'GET /users/6', true, true],
])('%s and %s: one route %s, one major parameter %s', (one, other, isOneRoute, isOneMajor) => {
  const [a, b] = [placeOf(one), placeOf(other)];
  expect([a.route === b.route, a.major === b.major]).toEqual([isOneRoute, isOneMajor]);
});

it('keeps a token out of both names', () => {
  expect(JSON.stringify(placeOf('POST /webhooks/1/interaction-token'))).not.toContain('interaction-token');
});

it.each([
  [200, 'abc', '5', '4', { id: 'abc', size: { limit: 5, windowMs: 1500 } }],
  [200, 'abc', '5', '2', { id: 'abc' }],
  [404, 'abc', '5', '0', { id: 'abc', restMs: 1500 }],
  [429, 'abc', '1', '0', { id: 'abc', restMs: 1500 }],
  [200, 'abc', 'many', '4', { id: 'abc' }],
  [200, 'abc', '0', '-1', { id: 'abc' }],
  [200, undefined, '5', '4', undefined],
])('reads %i from the bucket %s of %s with %s left', (status, id, limit, remaining, reading) => {
  const headers = {
    'x-ratelimit-bucket': id,
    'x-ratelimit-limit': limit,
    'x-ratelimit-remaining': remaining,
    'x-ratelimit-reset-after': '1.5',
  };
  expect(buckets.read({ status, headers, body: {} })).toEqual(reading);
});
