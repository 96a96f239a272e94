import { z } from 'zod';
import { digitsSchema, typedText } from '../primitives.js';
import { oneOf } from '../validation.js';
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

const optionSchema = section({
  name: slashNameSchema,
  description: upTo(100),
  type: oneOf(OPTION_TYPES).optional(),
  required: z.boolean().optional(),
  /** The only values that Discord lets through. */
  choices: listOf(choiceSchema, 25).optional(),
  /** Suggestions while the user types: from this list, or with `true` from the handler. */
  autocomplete: z.union([z.boolean(), listOf(choiceSchema, 1000)]).optional(),
});
export type CommandOption = z.infer<typeof optionSchema>;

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
  options: unique(listOf(optionSchema, 25), 'name').optional(),
  ephemeral: z.boolean().optional(),
  modal: modalSchema.optional(),
};

const subcommandSchema = section({ name: slashNameSchema, description: upTo(100), ...behaviourShape });
export type Subcommand = z.infer<typeof subcommandSchema>;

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
}).superRefine(({ name, type = 'slash', description, options, subcommands }, context) => {
  const refuse = (key: string, message: string): void =>
    context.addIssue({ code: 'custom', path: [key], message });
  if (type !== 'slash') {
    if (options ?? subcommands) refuse('type', 'a context-menu command has no options or subcommands');
    return;
  }
  if (!SLASH_NAME.test(name)) refuse('name', SLASH_NAME_RULE);
  if (description === undefined) refuse('description', 'is required');
  if (options && subcommands) refuse('options', 'cannot be given with "subcommands"');
});
export type DiscordCommand = z.infer<typeof commandSchema>;

export const discordCommandsSchema = unique(listOf(commandSchema, 130), 'name');
