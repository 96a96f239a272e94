import { type CommandModal, type EventContent, parseJson } from '#contracts';
import { type Fields, readEach, readFields, readList, readString } from '../shared/fields.js';
import { type Invocation, isOptionValue } from './command.js';

const COMPONENT = { textInput: 4, label: 18 } as const;
const INPUT_STYLE = { short: 1, paragraph: 2 } as const;
const CUSTOM_ID_LENGTH_MAX = 100;

// A submit says nothing of the command that opened its modal, and ingest stores nothing in between. So the
// modal's id is the command: `/["name","subcommand",{"option":"value"}]`.

function toCustomId({ name, subcommands, options }: Invocation): string {
  return `/${JSON.stringify([name, ...subcommands, Object.fromEntries(options)])}`;
}

/** The command that opened the submitted modal, if Relevo opened it. */
export function readOpener({ custom_id }: Fields): Invocation | undefined {
  if (typeof custom_id !== 'string' || !custom_id.startsWith('/[')) return undefined;
  const parsed = parseJson(custom_id.slice(1));
  const parts = parsed.ok ? readList(parsed.value) : [];
  const [name, ...subcommands] = readEach(parts, readString);
  const options = Object.entries(readFields(parts.at(-1))).filter(
    (option): option is Invocation['options'][number] => isOptionValue(option[1]),
  );
  return name === undefined ? undefined : { name, subcommands, options };
}

/** Undefined when the command's options are too long to travel with it. */
export function renderModal({ title, fields }: CommandModal, opener: Invocation): object | undefined {
  const custom_id = toCustomId(opener);
  if (custom_id.length > CUSTOM_ID_LENGTH_MAX) return undefined;
  const components = fields.map(({ id, label, style = 'short', ...rules }) => ({
    type: COMPONENT.label,
    label,
    component: { type: COMPONENT.textInput, custom_id: id, style: INPUT_STYLE[style], ...rules },
  }));
  return { custom_id, title, components };
}

/** Each input is inside a label or, in the older layout, a row. */
export function formOf(data: Fields, opener: Invocation | undefined): EventContent['form'] {
  const answers = readList(data.components)
    .map(readFields)
    .flatMap(({ component, components }) => readList(component ?? components).map(readFields))
    .flatMap(({ custom_id, value, values }) =>
      typeof custom_id === 'string' ? [[custom_id, values ?? value ?? null] as const] : [],
    );
  return {
    id: opener ? [opener.name, ...opener.subcommands].join(' ') : readString(data.custom_id),
    values: Object.fromEntries(answers),
  };
}
