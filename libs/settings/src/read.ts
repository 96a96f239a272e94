import { distance } from 'fastest-levenshtein';
import type { z } from 'zod';
import { check } from '#contracts';
import { settingsSchema } from './schema.js';

const MISSPELLING_EDITS_MAX = 2;

/** Read by other parts of Relevo, and so not misspellings. */
const OTHER_NAMES = ['RELEVO_URL', 'RELEVO_TOKEN', 'RELEVO_CACHE_DIR'];

export type Environment = Record<string, string | undefined>;

export class SettingsError extends Error {
  /** Each is a variable's name, a colon and what is wrong with it. */
  constructor(readonly faults: string[]) {
    super(['wrong settings in the environment:', ...faults].join('\n  '));
  }
}

/**
 * Other names may be anyone's: Kubernetes sets `RELEVO_…` for each Service. So only near misses are refused, and not
 * `TELEGRAM_API_PORT`, which a Service called `telegram-api` brings.
 */
function misspellingsIn(names: string[]): string[] {
  const known = [...Object.keys(settingsSchema.shape), ...OTHER_NAMES].filter(
    (name) => name.includes('RELEVO') || name.endsWith('_API_ROOT'),
  );
  return names
    .filter((name) => !known.includes(name) && !/_(HOST|PORT)$/.test(name))
    .flatMap((name) => {
      const meant = known.find((other) => distance(name, other) <= MISSPELLING_EDITS_MAX);
      return meant ? [`${name}: unknown setting; did you mean ${meant}?`] : [];
    });
}

/** Trimmed, and without what is blank. */
export function givenIn(environment: Environment): Record<string, string> {
  return Object.fromEntries(
    Object.entries(environment).flatMap(([name, value]) => (value?.trim() ? [[name, value.trim()]] : [])),
  );
}

/** Reads settings from the environment, where an empty value is an absent one. Throws with every fault at once. */
export function readSettings<Value>(
  schema: z.ZodType<Value>,
  environment: Environment,
  faultsTogether: (given: Record<string, string>) => string[] = () => [],
): Value {
  const given = givenIn(environment);
  const settings = check(schema, given);
  const faults = [
    ...(settings.ok ? [] : settings.problems.map(({ path, message }) => `${path.join('.')}: ${message}`)),
    ...faultsTogether(given),
    ...misspellingsIn(Object.keys(given)),
  ];
  if (settings.ok && faults.length === 0) return settings.value;
  throw new SettingsError(faults);
}
