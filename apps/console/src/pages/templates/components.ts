/** Splitting by it leaves the placeholders' names at the odd indexes. */
export const PLACEHOLDER = /\{\{\s*(\w+)\s*\}\}/g;

export type Part = 'header' | 'body';

export interface Draft {
  header: string;
  body: string;
  footer: string;
  replies: string;
  /** By part and placeholder, as in `body.1`. */
  examples: Record<string, string>;
}

/** Meta's components are passed through unchecked, so nothing about their shape is assumed. */
function fieldOf(value: unknown, name: string): unknown {
  return (value as Record<string, unknown> | null | undefined)?.[name];
}

export function textOf(value: unknown, name = 'text'): string {
  const field = fieldOf(value, name);
  return typeof field === 'string' ? field : '';
}

export function componentOf(components: unknown[], type: string): unknown {
  return components.find((component) => textOf(component, 'type').toUpperCase() === type);
}

export function buttonsOf(components: unknown[]): string[] {
  const buttons = fieldOf(componentOf(components, 'BUTTONS'), 'buttons');
  return Array.isArray(buttons) ? buttons.map((button) => textOf(button) || textOf(button, 'type')) : [];
}

/** Each once, and numbered ones in their numbers' order, which is that of their examples. */
export function placeholdersIn(text: string): string[] {
  const names = new Set(text.split(PLACEHOLDER).filter((_, index) => index % 2 === 1));
  return [...names].toSorted((a, b) => Number(a) - Number(b) || 0);
}

function exampleFor(part: Part, draft: Draft): object | undefined {
  const named = placeholdersIn(draft[part]).map((param_name) => ({
    param_name,
    example: draft.examples[`${part}.${param_name}`] ?? '',
  }));
  if (named.length === 0) return undefined;
  if (named.some(({ param_name }) => /\D/.test(param_name))) return { [`${part}_text_named_params`]: named };
  const values = named.map(({ example }) => example);
  return part === 'body' ? { body_text: [values] } : { header_text: values };
}

export function componentsOf(draft: Draft): Record<string, unknown>[] {
  const [header, body, footer] = [draft.header, draft.body, draft.footer].map((text) => text.trim());
  const buttons = draft.replies
    .split('\n')
    .map((line) => ({ type: 'QUICK_REPLY', text: line.trim() }))
    .filter(({ text }) => text);
  return [
    ...(header
      ? [{ type: 'HEADER', format: 'TEXT', text: header, example: exampleFor('header', draft) }]
      : []),
    { type: 'BODY', text: body, example: exampleFor('body', draft) },
    ...(footer ? [{ type: 'FOOTER', text: footer }] : []),
    ...(buttons.length > 0 ? [{ type: 'BUTTONS', buttons }] : []),
  ];
}
