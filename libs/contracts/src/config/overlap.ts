import type { z } from 'zod';
import { timeSchema } from '../primitives.js';

// While a secret is rotated, the one before it is valid too, up to a stated time.

export const overlapShape = {
  overlap_until: timeSchema
    .optional()
    .describe('When the previous secret stops being valid, such as 2027-01-31T12:00:00Z.'),
};

/** The previous secret and the end of its overlap come together, so that none stays valid by oversight. */
export function checkOverlap<Key extends string>(
  key: Key,
): (holder: Partial<Record<Key | 'overlap_until', unknown>>, context: z.RefinementCtx) => void {
  return (holder, context) => {
    if ((holder[key] === undefined) === (holder.overlap_until === undefined)) return;
    const [missing, given] = holder[key] === undefined ? [key, 'overlap_until'] : ['overlap_until', key];
    context.addIssue({ code: 'custom', path: [missing], message: `is required with "${given}"` });
  };
}

/** The secrets that are valid now, the current one first. */
export function validSecrets(
  current: string | undefined,
  previous: string | undefined,
  overlapUntil: string | undefined,
): string[] {
  if (current === undefined) return [];
  return previous !== undefined && Date.now() < Date.parse(overlapUntil ?? '')
    ? [current, previous]
    : [current];
}
