import { RE2JS } from 're2js';
import { z } from 'zod';
import { LIMITS } from '../limits.js';
import { typedText } from '../primitives.js';
import { KIB } from '../units.js';

/** What a pattern may remember of the texts that it has seen. RE2's own 8 MiB, for 200 routes, is more than a replica has. */
const MEMORY_BYTES = 256 * KIB;

/** RE2 matches in linear time, so no pattern can be made to backtrack for minutes. */
export function compilePattern(pattern: string): (text: string) => boolean {
  const compiled = RE2JS.compile(pattern);
  // Linear in the pattern's size too, which counted repeats can multiply.
  if (compiled.programSize() > LIMITS.patternSteps)
    throw new Error(`it expands to over ${LIMITS.patternSteps} steps`);
  Object.assign(compiled.re2().dfa, { stateBudget: MEMORY_BYTES, memBudget: MEMORY_BYTES });
  return (text) => compiled.test(text);
}

export const patternSchema = typedText(z.string().min(1).max(LIMITS.patternLength)).superRefine(
  (pattern, context) => {
    try {
      compilePattern(pattern);
    } catch (error) {
      const cause = error instanceof Error ? error.message : String(error);
      context.addIssue({
        code: 'custom',
        message: `is not an RE2 pattern (no lookahead or backreferences): ${cause}`,
      });
    }
  },
);
