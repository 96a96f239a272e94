import { z } from 'zod';
import type { Button, SentContent } from '../core/types.js';
import type { ApiAnswer } from '../http/exchange.js';
import { failure } from './answers.js';
import { PLACEHOLDER, placeholdersIn, type Template, type Templates } from './templates.js';

const fallback = z.object({ fallback_value: z.string() }).optional();

const parameter = z.looseObject({
  type: z.string().toLowerCase(),
  parameter_name: z.string().optional(),
  text: z.string().optional(),
  payload: z.string().optional(),
  currency: fallback,
  date_time: fallback,
});

export const templateUse = z.object({
  name: z.string(),
  language: z.object({ code: z.string() }),
  components: z
    .array(
      z.looseObject({
        type: z.string().toLowerCase(),
        index: z.coerce.number().optional(),
        parameters: z.array(parameter).default([]),
      }),
    )
    .default([]),
});

type Use = z.infer<typeof templateUse>;
type Parameter = z.infer<typeof parameter>;

const UNUSABLE = new Map([
  ['PAUSED', failure(400, 132015, 'Template is paused')],
  ['DISABLED', failure(400, 132016, 'Template is disabled')],
]);

/** What the user sees of the template, or why it cannot be sent. */
export function fillTemplate(templates: Templates, use: Use): SentContent | ApiAnswer {
  const {
    name,
    language: { code: language },
    components,
  } = use;
  const template = templates.find(name, language);
  if (template?.status !== 'APPROVED') {
    const details = `template name (${name}) does not exist in ${language}`;
    return (
      UNUSABLE.get(template?.status ?? '') ??
      failure(404, 132001, 'Template name does not exist in the translation', details)
    );
  }
  const refusal = valuesProblem(template, use, 'header') ?? valuesProblem(template, use, 'body');
  if (refusal) return refusal;
  const buttons = buttonsOf(template, use);
  if (!Array.isArray(buttons)) return buttons;

  const values = valuesFor(use, 'body');
  const text = (partOf(template, 'body')?.text ?? '').replace(PLACEHOLDER, (_, key: string) => {
    const value = values.find(({ parameter_name }) => parameter_name === key) ?? values[Number(key) - 1];
    return value ? textOf(value) : '';
  });
  return { text, buttons: buttons.map((button) => [button]), template: { name, language, components } };
}

function valuesProblem(template: Template, use: Use, type: string): ApiAnswer | undefined {
  const { text, format = 'TEXT' } = partOf(template, type) ?? {};
  const values = valuesFor(use, type);
  if (format !== 'TEXT') {
    if (values.length === 1 && values[0]?.type === format.toLowerCase()) return undefined;
    return failure(400, 132012, 'Parameter format does not match', `${type}: expected ${format}`);
  }
  const names = placeholdersIn(text);
  const isNamed = template.parameter_format === 'NAMED';
  const givenNames = values.flatMap(({ parameter_name }) => parameter_name ?? []);
  if (
    values.length !== names.length ||
    (isNamed ? names.some((name) => !givenNames.includes(name)) : givenNames.length > 0)
  ) {
    const details = `${type}: the ${values.length} parameters do not match the expected ones (${names.join(', ')})`;
    return failure(400, 132000, 'Number of parameters does not match the expected number of params', details);
  }
  if (values.some((value) => textOf(value) === '')) return missing(`${type}: a parameter has no text`);
  if (!values.some((value) => /[\n\t]| {5}/.test(textOf(value)))) return undefined;
  const details = `${type}: a parameter has a new line, a tab or more than 4 spaces in a row`;
  return failure(400, 132018, 'There is an issue with the parameters in your template', details);
}

function buttonsOf(template: Template, use: Use): Button[] | ApiAnswer {
  const buttons: Button[] = [];
  for (const [index, { type, text: label = '', url }] of (
    partOf(template, 'buttons')?.buttons ?? []
  ).entries()) {
    const value = use.components.find((part) => part.type === 'button' && part.index === index)
      ?.parameters[0];
    if (placeholdersIn(url).length > 0 && !value?.text)
      return missing(`buttons: the URL at index ${index} needs a parameter`);
    if (url !== undefined) buttons.push({ label, url: url.replace(PLACEHOLDER, () => value?.text ?? '') });
    else buttons.push(type === 'QUICK_REPLY' ? { label, value: value?.payload ?? label } : { label });
  }
  return buttons;
}

function partOf({ components }: Template, type: string): Template['components'][number] | undefined {
  return components.find((part) => part.type === type.toUpperCase());
}

function valuesFor({ components }: Use, type: string): Parameter[] {
  return components.filter((part) => part.type === type).flatMap(({ parameters }) => parameters);
}

function textOf({ text, currency, date_time }: Parameter): string {
  return text ?? (currency ?? date_time)?.fallback_value ?? '';
}

function missing(details: string): ApiAnswer {
  return failure(400, 131008, 'Required parameter is missing', details);
}
