import { RE2JS } from 're2js';
import { z } from 'zod';
import { childOf } from '../json.js';
import { LIMITS } from '../limits.js';
import { typedText } from '../primitives.js';
import { MIB } from '../units.js';
import type { Path } from '../validation.js';

/**
 * What patterns may remember of the texts that they have seen. RE2's own 8 MiB, for 200 routes, is more than a replica
 * has. With much less than 1 MiB, a list of words between `\pL` classes is 60 times slower.
 */
const MEMORY_BYTES = { each: 2 * MIB, together: 50 * MIB };

/** RE2 matches in linear time, so no pattern can be made to backtrack for minutes. */
export function compilePattern(pattern: string, patternsOfTenant = 1): (text: string) => boolean {
  const compiled = RE2JS.compile(pattern);
  // Linear in the pattern's size too, which counted repeats can multiply.
  if (compiled.programSize() > LIMITS.patternSteps)
    throw new Error(`it expands to over ${LIMITS.patternSteps} steps`);
  const bytes = Math.min(MEMORY_BYTES.each, Math.floor(MEMORY_BYTES.together / patternsOfTenant));
  Object.assign(compiled.re2().dfa, { stateBudget: bytes, memBudget: bytes });
  return (text) => compiled.test(text);
}

/** Whether it compiles is left to `faultInPattern`, since finding out can take a fifth of a second. */
export const patternSchema = typedText(z.string().min(1).max(LIMITS.patternLength));

export function faultInPattern(pattern: string): string | undefined {
  try {
    compilePattern(pattern);
    return undefined;
  } catch (error) {
    const cause = error instanceof Error ? error.message : String(error);
    return `is not an RE2 pattern (no lookahead or backreferences): ${cause}`;
  }
}

function listAt(holder: unknown, key: string): unknown[] {
  const list = childOf(holder, key);
  return Array.isArray(list) ? list : [];
}

/** Those of a configuration, which may have other mistakes. */
export function patternsIn(document: unknown): { path: Path; pattern: string }[] {
  return ['tenants', 'profiles'].flatMap((kind) =>
    listAt(document, kind).flatMap((item, itemAt) =>
      listAt(item, 'routes').flatMap((route, routeAt) => {
        const pattern = childOf(childOf(route, 'when'), 'text');
        if (typeof pattern !== 'string' || pattern.length > LIMITS.patternLength) return [];
        return [{ path: [kind, itemAt, 'routes', routeAt, 'when', 'text'], pattern }];
      }),
    ),
  );
}
