import type { EventContent } from '#contracts';
import { type Fields, readFields, readId, readList, readString } from '../shared/fields.js';

/** A group, its subcommand, and the subcommand's options. */
const OPTION_LEVELS = 3;

interface Flattened {
  words: string[];
  values: [name: string, value: unknown][];
}

function flatten(options: unknown, levelsLeft: number, into: Flattened): void {
  if (levelsLeft === 0) return;
  for (const option of readList(options)) {
    const { name, value, options: children } = readFields(option);
    if (typeof name !== 'string') continue;
    if (value === undefined) {
      into.words.push(name);
      flatten(children, levelsLeft - 1, into);
    } else if (typeof value === 'string' || typeof value === 'number' || typeof value === 'boolean') {
      into.words.push(String(value));
      into.values.push([name, value]);
    }
  }
}

/** Reads a slash or context-menu command as if it had been typed, so that one route serves every platform. */
export function commandOf(data: Fields): EventContent['command'] {
  const name = readString(data.name);
  if (!name) return undefined;
  const flattened: Flattened = { words: [], values: [] };
  flatten(data.options, OPTION_LEVELS, flattened);

  // A context-menu command has no options, only the user or message that it was used on.
  const targetId = readId(data.target_id);
  if (targetId !== undefined) flatten({ name: 'target_id', value: targetId }, 1, flattened);

  return {
    name: name.toLowerCase(),
    args: flattened.words.join(' '),
    options: Object.fromEntries(flattened.values),
  };
}
