import { timingSafeEqual } from 'node:crypto';

/** The time taken reveals neither the secret nor its length: a guess of another length is compared with itself. */
export function isSameSecret(given: string, secret: string): boolean {
  const [guess, truth] = [Buffer.from(given), Buffer.from(secret)];
  const isSameLength = guess.length === truth.length;
  return timingSafeEqual(guess, isSameLength ? truth : guess) && isSameLength;
}
