import { merge } from 'node-diff3';

/** Redoes an edit of `base` on `theirs`. Undefined if both changed the same lines, or lines that touch. */
export function redo(base: string, mine: string, theirs: string): string | undefined {
  // By position: routes repeat the same lines, so a patch could fit the wrong one.
  const { conflict, result } = merge(mine.split('\n'), base.split('\n'), theirs.split('\n'));
  return conflict ? undefined : result.join('\n');
}
