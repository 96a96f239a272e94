import type { CommandOption, DiscordCommand, Subcommand } from '#contracts';

/** Any other scope is a guild's id. */
export const GLOBAL_SCOPE = 'global';

const COMMAND_TYPES = { slash: 1, user: 2, message: 3 };
const SUBCOMMAND_TYPE = 1;
const OPTION_TYPES = {
  string: 3,
  integer: 4,
  boolean: 5,
  user: 6,
  channel: 7,
  role: 8,
  mentionable: 9,
  number: 10,
  attachment: 11,
};

export interface CommandPayload {
  type: number;
  name: string;
  description?: string;
  options?: object[];
  default_member_permissions?: number | string;
}

function optionPayload({
  name,
  description,
  type = 'string',
  required,
  choices,
  autocomplete,
}: CommandOption): object {
  return {
    type: OPTION_TYPES[type],
    name,
    description,
    required: required || undefined,
    choices: choices?.map((choice) => {
      const { name: label, value } =
        typeof choice === 'object' ? choice : { name: String(choice), value: choice };
      return { name: label, value: type === 'string' ? String(value) : Number(value) };
    }),
    autocomplete: autocomplete ? true : undefined,
  };
}

function subcommandPayload({ name, description, options }: Subcommand): object {
  return { type: SUBCOMMAND_TYPE, name, description, options: options?.map(optionPayload) };
}

function commandPayload(command: DiscordCommand): CommandPayload {
  const { type = 'slash', name, description, options, subcommands, default_member_permissions } = command;
  const permissions = Number(default_member_permissions);
  return {
    type: COMMAND_TYPES[type],
    name,
    description: type === 'slash' ? description : undefined,
    options: subcommands?.map(subcommandPayload) ?? options?.map(optionPayload),
    // Discord's OpenAPI description has a number here. Only one too large for that stays text.
    default_member_permissions: Number.isSafeInteger(permissions) ? permissions : default_member_permissions,
  };
}

/** What Discord is told, for each scope. The global one is always there, so that it is emptied like any other. */
export function commandsByScope(commands: readonly DiscordCommand[]): Map<string, CommandPayload[]> {
  const scopes = new Map<string, CommandPayload[]>([[GLOBAL_SCOPE, []]]);
  for (const command of commands) {
    const payload = commandPayload(command);
    for (const scope of new Set(command.guilds ?? [GLOBAL_SCOPE]))
      scopes.set(scope, [...(scopes.get(scope) ?? []), payload]);
  }
  return scopes;
}
