import { randomInt } from 'node:crypto';

const DISCORD_EPOCH_MS = 1_420_070_400_000;
/** Random low bits keep apart the ids of two simulators that run at once. */
const ORIGIN = BigInt(randomInt(2 ** 10)) << 12n;

let last = 0n;

/** Unique and rising, with the present time inside: receivers derive a token's expiry from it. */
export function nextSnowflake(): string {
  const fromClock = (BigInt(Date.now() - DISCORD_EPOCH_MS) << 22n) | ORIGIN;
  last = fromClock > last ? fromClock : last + 1n;
  return last.toString();
}
