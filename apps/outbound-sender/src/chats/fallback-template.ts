import { shorten, toPlainText } from '#channels';
import type { Reply, TemplateUse } from '#contracts';

/** A template's body holds 1,024 characters, its own words included. */
const TEXT_LENGTH_MAX = 700;

/** The tenant's template, with the text of the message that it replaces. Meta takes no line break in a value. */
export function fillFallback(template: TemplateUse, { text = '', format }: Reply): TemplateUse {
  const plain = format === 'markdown' ? toPlainText(text) : text;
  const line = shorten(plain.replace(/\s+/g, ' ').trim(), TEXT_LENGTH_MAX) || '…';
  const fill = (value: string): string => value.replaceAll('{{text}}', () => line);
  const { parameters = [] } = template;
  return {
    ...template,
    parameters: Array.isArray(parameters)
      ? parameters.map(fill)
      : Object.fromEntries(Object.entries(parameters).map(([name, value]) => [name, fill(value)])),
  };
}
