import type { ApplyReport, ConfigChange, Configuration } from '#contracts';
import { warningsOn } from '../tenancy/coherence.js';
import { isChange, type ItemChange } from './difference.js';
import type { Edited } from './editor.js';
import { indexOf, keyOf } from './kinds.js';

/** Without the documents, which hold secrets. What a removed item held is not listed. */
export function showChange({ kind, id, action, fields }: ItemChange, withFields = false): ConfigChange {
  return { kind, id, action, ...(withFields && { fields: action === 'removed' ? [] : fields }) };
}

/** Lists what changed, and what was given and did not. */
export function reportOn(
  given: Configuration,
  { version, next, changes }: Edited,
  withFields = false,
): ApplyReport {
  const named = indexOf(given);
  return {
    version,
    changes: changes
      .filter((change) => isChange(change) || named.has(keyOf(change)))
      .map((change) => showChange(change, withFields)),
    warnings: warningsOn(given, next),
  };
}
