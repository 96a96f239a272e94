import type { ApplyReport, ConfigChange, Configuration, Problem } from '#contracts';
import { warningsOn } from '../tenancy/coherence.js';
import { isChange, type ItemChange } from './difference.js';
import type { Caution, Edited } from './editor.js';
import { indexOf, itemsOf, keyOf } from './kinds.js';

/** Without the documents, which hold secrets. What a removed item held is not listed. */
export function showChange({ kind, id, action, fields }: ItemChange, withFields = false): ConfigChange {
  return { kind, id, action, ...(withFields && { fields: action === 'removed' ? [] : fields }) };
}

/** A rollback is given no document to point into. */
function locateIn(given: Configuration, { kind, id, message }: Caution): Problem {
  const index = itemsOf(given, kind).findIndex((item) => item.id === id);
  return { path: index < 0 ? [] : [`${kind}s`, index, 'id'], message };
}

/** Lists what changed, and what was given and did not. */
export function reportOn(
  given: Configuration,
  { version, next, changes, cautions }: Edited,
  withFields = false,
): ApplyReport {
  const named = indexOf(given);
  return {
    version,
    changes: changes
      .filter((change) => isChange(change) || named.has(keyOf(change)))
      .map((change) => showChange(change, withFields)),
    warnings: [...cautions.map((caution) => locateIn(given, caution)), ...warningsOn(given, next)],
  };
}
