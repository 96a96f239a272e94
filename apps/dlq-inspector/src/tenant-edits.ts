import { isDeepStrictEqual } from 'node:util';
import { type DeadLetter, isRecord } from '#contracts';
import { type Caller, Refusal } from '#service';

/**
 * What a payload says, in an event or a message. The rest is Relevo's word on where it came from and may go: an
 * attachment, say, is fetched with a token that other tenants share.
 */
const EDITABLE = ['text', 'command', 'button', 'form', 'content', 'call.params', 'metadata'];

/** What the refusal to replay something late advises removing. */
const REMOVABLE = ['deadline_at', 'to.interaction'];

function firstForbidden(before: unknown, after: unknown, path: string[]): string[] | undefined {
  const name = path.join('.');
  if (EDITABLE.includes(name) || (REMOVABLE.includes(name) && after === undefined)) return undefined;
  if (isDeepStrictEqual(before, after)) return undefined;
  if (!isRecord(before) || !isRecord(after)) return path;
  for (const key of Object.keys({ ...before, ...after })) {
    // A key with a dot in it would pass for a path.
    const found = key.includes('.') ? path : firstForbidden(before[key], after[key], [...path, key]);
    if (found) return found;
  }
  return undefined;
}

/** The operator may change more: see `Replays`. */
export function refuseEditBy({ tenantId }: Caller, letter: DeadLetter, edited: unknown): void {
  const path = tenantId === undefined ? undefined : firstForbidden(letter.payload, edited, []);
  if (path)
    throw Refusal.invalid([
      {
        path: ['payload', ...path],
        message: `cannot be changed: a key may edit only ${EDITABLE.join(', ')}`,
      },
    ]);
}
