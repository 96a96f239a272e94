import { type Fields, isFields, type PartTexts, split } from './parts';

/** Below these, a key is a name that its author chose. */
const FREE_NAMES = ['messages', 'vars', 'set_state', 'state'];
const MASK = '(new secret)';

function mask(value: unknown, isSecret = false): unknown {
  if (Array.isArray(value)) return value.map((item) => mask(item));
  if (!isFields(value)) return isSecret && value !== true ? MASK : value;
  const entries = Object.entries(value).map(([key, held]) => {
    if (!isSecret && FREE_NAMES.includes(key)) return [key, held];
    return [key, mask(held, isSecret || /^secrets$|(token|secret|api_key)$/.test(key))];
  });
  return Object.fromEntries(entries);
}

/** What was typed, laid out as stored texts are, and with no secret in it. */
export function reviewedTextsOf(typed: Fields): PartTexts {
  return split(Object.entries(mask(typed) as Fields));
}

function keptSecretsIn(value: unknown): number {
  if (typeof value !== 'object' || value === null) return 0;
  if (isFields(value) && value.keep === true) return 1;
  return Object.values(value).reduce((count: number, held) => count + keptSecretsIn(held), 0);
}

/** Those that an edit could drop. */
export function storedSecretsIn({ secrets: _named, ...tenant }: Fields): number {
  return keptSecretsIn(tenant);
}
