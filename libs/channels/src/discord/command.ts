import type { DiscordBot, EventContent, Subcommand } from '#contracts';
import { type Fields, readFields, readId, readList, readString } from '../shared/fields.js';

/** A group, its subcommand, and the subcommand's options. */
const OPTION_LEVELS = 3;

export type OptionValue = string | number | boolean;

/** One use of a slash or context-menu command. */
export interface Invocation {
  name: string;
  subcommands: string[];
  options: [name: string, value: OptionValue][];
  /** The option that the user is still typing. */
  focused?: string;
}

/** What the configuration says of a command, where Discord wants it in the first answer. */
export type Behaviour = Pick<Subcommand, 'options' | 'ephemeral' | 'modal'>;

export function isOptionValue(value: unknown): value is OptionValue {
  return typeof value === 'string' || typeof value === 'number' || typeof value === 'boolean';
}

function flatten(options: unknown, levelsLeft: number, into: Invocation): void {
  if (levelsLeft === 0) return;
  for (const option of readList(options)) {
    const { name, value, focused, options: children } = readFields(option);
    if (typeof name !== 'string') continue;
    if (value === undefined) {
      into.subcommands.push(name);
      flatten(children, levelsLeft - 1, into);
    } else if (isOptionValue(value)) {
      into.options.push([name, value]);
      if (focused === true) into.focused = name;
    }
  }
}

export function readInvocation(data: Fields): Invocation | undefined {
  const name = readString(data.name);
  if (!name) return undefined;
  const invocation: Invocation = { name, subcommands: [], options: [] };
  flatten(data.options, OPTION_LEVELS, invocation);

  // A context-menu command has no options, only the user or message that it was used on.
  const targetId = readId(data.target_id);
  if (targetId !== undefined) invocation.options.push(['target_id', targetId]);
  return invocation;
}

/** A subcommand has its command's behaviour, unless it states its own. */
export function behaviourOf(bot: DiscordBot, invocation: Invocation | undefined): Behaviour {
  const command = bot.commands?.find(({ name }) => name === invocation?.name);
  const subcommand = command?.subcommands?.find(({ name }) => name === invocation?.subcommands[0]);
  return {
    options: (subcommand ?? command)?.options,
    ephemeral: subcommand?.ephemeral ?? command?.ephemeral,
    modal: subcommand?.modal ?? command?.modal,
  };
}

/** Reads a command as if it had been typed, so that one route serves every platform. */
export function asTyped(invocation: Invocation): Pick<EventContent, 'text' | 'command'> {
  const { subcommands, options, focused } = invocation;
  const name = invocation.name.toLowerCase();
  const args = [...subcommands, ...options.map(([, value]) => value)].join(' ');
  return {
    text: args === '' ? `/${name}` : `/${name} ${args}`,
    command: { name, args, options: Object.fromEntries(options), focused },
  };
}
