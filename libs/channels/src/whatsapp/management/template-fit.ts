import { componentsOf, quote, type TemplateUse } from '#contracts';
import { type Fields, readFields, readId, readList, readString } from '../../shared/fields.js';

const PLACEHOLDER = /\{\{\s*(\w+)\s*\}\}/g;
const FORBIDDEN_WHITESPACE = /[\n\r\t]| {5}/;
const MEDIA_FORMATS = ['image', 'video', 'document', 'location'];
/** The `sub_type` that fills each type of button, where the two are checked. */
const SUB_TYPES = new Set(['url', 'quick_reply', 'copy_code']);

/** Meta writes types in capitals in a template, and takes either case in a send. */
function wordOf(value: unknown): string {
  return readString(value)?.toLowerCase() ?? '';
}

function ofType(components: readonly unknown[], type: string): Fields[] {
  return components.map(readFields).filter((component) => wordOf(component.type) === type);
}

function valuesOf(component: Fields | undefined): Fields[] {
  return readList(component?.parameters).map(readFields);
}

function placeholdersIn(text: unknown): string[] {
  return [...new Set([...(readString(text) ?? '').matchAll(PLACEHOLDER)].map(([, name = '']) => name))];
}

function faultOfValue({ text, parameter_name }: Fields, index: number, part: string): string | undefined {
  if (typeof text !== 'string') return undefined;
  const value = `value ${typeof parameter_name === 'string' ? quote(parameter_name) : index + 1} of the ${part}`;
  if (text.trim() === '') return `${value} is empty`;
  return FORBIDDEN_WHITESPACE.test(text)
    ? `${value} has a line break, a tab or more than four spaces in a row, which Meta refuses`
    : undefined;
}

/** What is wrong with these values whichever template they fill. */
export function faultOfUse(use: TemplateUse): string | undefined {
  const given = componentsOf(use);
  for (const part of ['header', 'body']) {
    const [component, another] = ofType(given, part);
    if (another) return `the ${part}'s values are given twice`;
    const fault = valuesOf(component)
      .map((value, index) => faultOfValue(value, index, part))
      .find(Boolean);
    if (fault) return fault;
  }
  return undefined;
}

function misfitOfText(part: string, text: unknown, values: Fields[]): string | undefined {
  const wanted = placeholdersIn(text);
  const names = values.map(({ parameter_name }) => readString(parameter_name));
  if (wanted.every((name) => /^\d+$/.test(name))) {
    if (values.length !== wanted.length)
      return `the ${part} takes ${wanted.length} ${wanted.length === 1 ? 'value' : 'values'}, not ${values.length}`;
    return names.some(Boolean) ? `the ${part} takes its values as a list, without names` : undefined;
  }
  const takes = `the ${part} takes the named values ${wanted.join(', ')}`;
  if (names.includes(undefined)) return `${takes}, not a list`;
  const missing = wanted.find((name) => !names.includes(name));
  if (missing !== undefined) return `${takes}; ${quote(missing)} is missing`;
  const extra = names.find((name = '', index) => !wanted.includes(name) || names.indexOf(name) < index);
  return extra === undefined ? undefined : `${takes}; ${quote(extra)} is one too many`;
}

function misfitOfHeader(header: Fields | undefined, values: Fields[]): string | undefined {
  const format = wordOf(header?.format) || 'text';
  if (format === 'text') return misfitOfText('header', header?.text, values);
  const fits = !MEDIA_FORMATS.includes(format) || (values.length === 1 && wordOf(values[0]?.type) === format);
  return fits ? undefined : `the header takes one parameter of type "${format}", in "components"`;
}

function misfitOfButtons(buttons: Fields[], given: Fields[]): string | undefined {
  for (const { index, sub_type } of given) {
    const button = buttons[Number(readId(index))];
    if (!button) return `it has no button at index ${readId(index) ?? '(none given)'}`;
    const type = wordOf(button.type);
    if (SUB_TYPES.has(type) && wordOf(sub_type) !== type)
      return `the button at index ${readId(index)} takes the sub_type "${type}"`;
  }
  const unfilled = buttons.findIndex(
    ({ type, url }, at) =>
      (wordOf(type) === 'copy_code' || placeholdersIn(url).length > 0) &&
      valuesOf(given.find(({ index }) => readId(index) === String(at))).length === 0,
  );
  return unfilled < 0 ? undefined : `the button at index ${unfilled} needs a value, in "components"`;
}

/** How these values fail to fill a template's components. Kinds of component that are not known here pass. */
export function misfitOf(components: readonly unknown[], use: TemplateUse): string | undefined {
  const given = componentsOf(use);
  const [body] = ofType(components, 'body');
  const buttons = readList(ofType(components, 'buttons')[0]?.buttons).map(readFields);
  return (
    misfitOfHeader(ofType(components, 'header')[0], valuesOf(ofType(given, 'header')[0])) ??
    // Meta writes an authentication template's body itself, so the one that was submitted has no text.
    (body?.text === undefined
      ? undefined
      : misfitOfText('body', body.text, valuesOf(ofType(given, 'body')[0]))) ??
    misfitOfButtons(buttons, ofType(given, 'button'))
  );
}
