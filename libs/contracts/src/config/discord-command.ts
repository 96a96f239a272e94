import { z } from 'zod';
import { digitsSchema, typedText } from '../primitives.js';
import { oneOf, type Path } from '../validation.js';
import { listOf, section, unique, wholeNumber } from './fields.js';

const upTo = (lengthMax: number): z.ZodType<string> => typedText(z.string().trim().min(1).max(lengthMax));

const SLASH_NAME = /^[-_'\p{Ll}\p{Lo}\p{Lm}\p{M}\p{N}]{1,32}$/u;
const SLASH_NAME_RULE = 'must be 1 to 32 lower-case letters, digits, dashes or underscores';
const slashNameSchema = typedText(z.string().regex(SLASH_NAME, SLASH_NAME_RULE));

const valueSchema = z.union([z.string().min(1).max(100), z.number()]);

/** A value that is its own label, or the two apart. */
const choiceSchema = z.union(
  [valueSchema, section({ name: upTo(100), value: valueSchema })],
  'must be a text of up to 100 characters, a number, or { name, value }',
);

export const OPTION_TYPES = [
  'string',
  'integer',
  'boolean',
  'user',
  'channel',
  'role',
  'mentionable',
  'number',
  'attachment',
] as const;

const SUGGESTING_TYPES = ['string', 'integer', 'number'];
const COMMANDS_MAX = { slash: 100, user: 15, message: 15 };
const COMMAND_LENGTH_MAX = 8000;

function refuserOf(context: z.RefinementCtx): (path: Path, message: string) => void {
  return (path, message) => context.addIssue({ code: 'custom', path, message });
}

const optionSchema = section({
  name: slashNameSchema,
  description: upTo(100),
  type: oneOf(OPTION_TYPES).optional(),
  required: z.boolean().optional(),
  /** The only values that Discord lets through. */
  choices: listOf(choiceSchema, 25).optional(),
  /** Suggestions while the user types: from this list, or with `true` from the handler. */
  autocomplete: z.union([z.boolean(), listOf(choiceSchema, 1000)]).optional(),
}).superRefine(({ type = 'string', choices, autocomplete }, context) => {
  const refuse = refuserOf(context);
  if (choices && autocomplete) refuse(['autocomplete'], 'cannot be given with "choices"');
  const [key, offered] = choices ? ['choices', choices] : ['autocomplete', autocomplete];
  if (offered && !SUGGESTING_TYPES.includes(type)) refuse([key], `is not for an option of type ${type}`);
  if (!Array.isArray(offered) || (type !== 'integer' && type !== 'number')) return;
  const fits = type === 'integer' ? Number.isSafeInteger : Number.isFinite;
  offered.forEach((choice, index) => {
    if (!fits(Number(typeof choice === 'object' ? choice.value : choice)))
      refuse([key, index], `must be ${type === 'integer' ? 'a whole number' : 'a number'}, as the option is`);
  });
});
export type CommandOption = z.infer<typeof optionSchema>;

const optionsSchema = unique(listOf(optionSchema, 25), 'name').superRefine((options, context) => {
  const late = options.findIndex(
    ({ required }, index) => required && index > 0 && !options[index - 1]?.required,
  );
  if (late >= 0)
    refuserOf(context)([late, 'required'], 'a required option must come before the optional ones');
});

const fieldSchema = section({
  id: upTo(100),
  label: upTo(45),
  style: oneOf(['short', 'paragraph']).optional(),
  required: z.boolean().optional(),
  placeholder: upTo(100).optional(),
  max_length: wholeNumber(1, 4000).optional(),
});

const modalSchema = section({ title: upTo(45), fields: unique(listOf(fieldSchema, 5).min(1), 'id') });
export type CommandModal = z.infer<typeof modalSchema>;

/** Discord fixes these with its first answer, so ingest has to know them before any handler has run. */
const behaviourShape = {
  options: optionsSchema.optional(),
  ephemeral: z.boolean().optional(),
  modal: modalSchema.optional(),
};

const subcommandSchema = section({ name: slashNameSchema, description: upTo(100), ...behaviourShape });
export type Subcommand = z.infer<typeof subcommandSchema>;

interface Described {
  name: string;
  description?: string;
  options?: Described[];
  subcommands?: Described[];
  choices?: z.infer<typeof choiceSchema>[];
}

/** As Discord counts it: every name, description and choice, at every level. */
function lengthOf({
  name,
  description = '',
  options = [],
  subcommands = [],
  choices = [],
}: Described): number {
  const texts = choices.flatMap((choice) =>
    typeof choice === 'object' ? [choice.name, choice.value] : [choice, choice],
  );
  const own = Array.from([name, description, ...texts].join('')).length;
  return [...options, ...subcommands].reduce((sum, part) => sum + lengthOf(part), own);
}

const commandSchema = section({
  name: upTo(32),
  /** `user` and `message` commands are in context menus. */
  type: oneOf(['slash', 'user', 'message']).optional(),
  description: upTo(100).optional(),
  ...behaviourShape,
  subcommands: unique(listOf(subcommandSchema, 25), 'name').optional(),
  /** Left out, it is registered everywhere. */
  guilds: listOf(digitsSchema, 1000).min(1).optional(),
  /** The permission bits that a member needs, unless the guild says otherwise. */
  default_member_permissions: digitsSchema.optional(),
}).superRefine((command, context) => {
  const { name, type = 'slash', description, options, subcommands } = command;
  const refuse = refuserOf(context);
  if (type !== 'slash') {
    if (options ?? subcommands) refuse(['type'], 'a context-menu command has no options or subcommands');
    return;
  }
  if (!SLASH_NAME.test(name)) refuse(['name'], SLASH_NAME_RULE);
  if (description === undefined) refuse(['description'], 'is required');
  if (options && subcommands) refuse(['options'], 'cannot be given with "subcommands"');
  if (lengthOf(command) > COMMAND_LENGTH_MAX)
    refuse([], `its names, descriptions and choices add up to over ${COMMAND_LENGTH_MAX} characters`);
});
export type DiscordCommand = z.infer<typeof commandSchema>;

export const discordCommandsSchema = unique(listOf(commandSchema, 130), 'name').superRefine(
  (commands, context) => {
    const counts = new Map<string, number>();
    commands.forEach(({ type = 'slash', guilds }, index) => {
      for (const scope of new Set(guilds?.map((id) => `in guild ${id}`) ?? ['globally'])) {
        const kind = `${type} commands ${scope}`;
        counts.set(kind, (counts.get(kind) ?? 0) + 1);
        if (counts.get(kind) === COMMANDS_MAX[type] + 1)
          refuserOf(context)([index], `Discord takes at most ${COMMANDS_MAX[type]} ${kind}`);
      }
    });
  },
);
