import { isSecretKey, quote } from '#contracts';
import type { FilledText } from './variables.js';

/** Shorter values, such as a test's "secret", are also ordinary words of a message. */
const HIDDEN_LENGTH_MIN = 8;

export function secretsIn(value: unknown, key = '', parentKey = ''): string[] {
  if (typeof value === 'string') {
    return isSecretKey(key, parentKey) && value.trim().length >= HIDDEN_LENGTH_MIN ? [value.trim()] : [];
  }
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([name, child]) => secretsIn(child, name, key));
}

/** The ways in which a message can quote a value: cut short, and in lower case if it was taken for a keyword. */
function quotationsOf(value: string): string[] {
  return [quote(value), quote(value.trim().toLowerCase())];
}

export function hideSecrets(message: string, secrets: readonly string[]): string {
  return secrets
    .flatMap((secret) => [...quotationsOf(secret), secret])
    .reduce((text, form) => text.replaceAll(form, '[hidden]'), message);
}

/** Names the variables behind a value in place of the value: a secret may have been put under the wrong key. */
export function hideFilledText(message: string, { text, names }: FilledText): string {
  if (names.length === 0) return message;
  const origin = `the value from ${[...new Set(names)].join(' and ')}`;
  const hidden = quotationsOf(text).reduce((rest, form) => rest.replaceAll(form, `<${origin}>`), message);
  return hidden === message ? `${message} (${origin})` : hidden;
}
