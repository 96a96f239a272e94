import { parseDocument, stringify, visit } from 'yaml';

/** A tenant is edited as three texts, which are checked and saved together. */
export const PARTS = ['routes', 'messages', 'settings'] as const;
export type Part = (typeof PARTS)[number];
export type PartTexts = Record<Part, string>;

export type Fields = Record<string, unknown>;

/** The API keeps each of these when a document leaves it out. */
const NOT_EDITED = ['id', 'secrets', 'suspended'];

export function byPart<Value>(valueOf: (part: Part) => Value): Record<Part, Value> {
  return { routes: valueOf('routes'), messages: valueOf('messages'), settings: valueOf('settings') };
}

export function partOf(key: unknown): Part {
  if (key === 'routes') return 'routes';
  return key === 'messages' || key === 'languages' ? 'messages' : 'settings';
}

export function isFields(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** `{ keep: true }` stays on its key's line, where it reads as the value that it stands for. */
function write(fields: Fields): string {
  if (Object.keys(fields).length === 0) return '';
  const document = parseDocument(stringify(fields, { lineWidth: 0, aliasDuplicateObjects: false }));
  visit(document, {
    Map(_, map) {
      if (map.items.length === 1 && map.get('keep') === true) map.flow = true;
    },
  });
  return document.toString({ lineWidth: 0 });
}

export function split(entries: [string, unknown][]): PartTexts {
  return byPart((part) => write(Object.fromEntries(entries.filter(([key]) => partOf(key) === part))));
}

export function textsOf(tenant: Fields): PartTexts {
  return split(Object.entries(tenant).filter(([key]) => !NOT_EDITED.includes(key)));
}
