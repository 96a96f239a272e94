import { createHash } from 'node:crypto';
import type { Configuration } from '#contracts';
import { Refusal } from '#service';
import type { Span } from './history.repository.js';
import { findItem, type Item, type ItemName } from './kinds.js';

export interface IfMatch extends ItemName {
  /** The request's `If-Match`, if it has one. */
  header: string | undefined;
}

/** Of an item as it is stored. Its secrets are sealed there, so the tag follows them and cannot help to guess one. */
export function etagOf(sealed: Item): string {
  return `"${createHash('sha256').update(JSON.stringify(sealed)).digest('base64url').slice(0, 22)}"`;
}

/** A proxy that compresses answers makes their tags weak, so a weak one counts too. */
export function requireMatch(sealed: Configuration, { header, ...name }: IfMatch): void {
  if (header === undefined) return;
  const item = findItem(sealed, name);
  const tags = header.split(',').map((tag) => tag.trim().replace(/^W\//, ''));
  if (item && (tags.includes('*') || tags.includes(etagOf(item)))) return;
  throw new Refusal(
    'precondition_failed',
    `the ${name.kind} ${name.id} is no longer as If-Match says; read it again, and redo the edit`,
  );
}

export function requireVersion(expected: number, { latest }: Span): void {
  if (expected !== latest)
    throw new Refusal('precondition_failed', `the configuration is at version ${latest}, not ${expected}`);
}
