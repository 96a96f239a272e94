import type { Buckets, Headers } from '../adapter.js';
import { readDelayMs } from '../shared/delays.js';
import { hashOf, readHeader } from '../shared/fields.js';
import { isSnowflake } from './interaction.js';

const BUCKET_ID = /^[!-~]{1,128}$/;
const LIMIT = /^[1-9]\d{0,5}$/;

/** How many parts after each root make its major parameter: an id, or an id and a token. */
const MAJOR_PARTS = new Map([
  ['channels', 1],
  ['guilds', 1],
  ['webhooks', 2],
  ['interactions', 2],
]);

export function restMsOf(headers: Headers): number | undefined {
  return readHeader(headers, 'x-ratelimit-remaining') === '0'
    ? readDelayMs(readHeader(headers, 'x-ratelimit-reset-after'))
    : undefined;
}

export const buckets: Buckets = {
  placeOf({ method, path }) {
    const [root = '', ...rest] = path.replace(/^\/(v10\/)?|\?.*/g, '').split('/');
    const major = rest.splice(0, MAJOR_PARTS.get(root) ?? 0);
    const shape = rest.map((part, index) =>
      isSnowflake(part) || rest[index - 1] === 'reactions' ? '' : part,
    );
    return { route: hashOf(method, root, major.length, shape), major: hashOf(major) };
  },

  read({ status, headers }) {
    const id = readHeader(headers, 'x-ratelimit-bucket') ?? '';
    if (!BUCKET_ID.test(id)) return undefined;
    const limit = Number(LIMIT.exec(readHeader(headers, 'x-ratelimit-limit') ?? '')?.[0]);
    const windowMs = readDelayMs(readHeader(headers, 'x-ratelimit-reset-after'));
    const wasFull = status !== 429 && Number(readHeader(headers, 'x-ratelimit-remaining')) === limit - 1;
    const size = wasFull && windowMs !== undefined ? { limit, windowMs } : undefined;
    return { id, size, restMs: restMsOf(headers) };
  },
};
