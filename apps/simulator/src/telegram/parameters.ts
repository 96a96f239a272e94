import {
  isJsonContent,
  isJsonObject,
  parseJson,
  type ApiRequest,
  type JsonObject,
} from '../http/exchange.js';

/** Merges the query with a JSON, urlencoded or multipart body. Undefined when the JSON is broken. */
export function readParameters({ query, headers, body, form }: ApiRequest): JsonObject | undefined {
  let fromBody: unknown = form?.fields ?? {};
  if (body.length > 0 && isJsonContent(headers)) fromBody = parseJson(body.toString());
  else if (headers['content-type']?.startsWith('application/x-www-form-urlencoded')) {
    fromBody = Object.fromEntries(new URLSearchParams(body.toString()));
  }
  if (!isJsonObject(fromBody)) return undefined;
  return query === '' ? fromBody : { ...Object.fromEntries(new URLSearchParams(query)), ...fromBody };
}

// Outside JSON bodies every value is a string, so Telegram reads all parameters loosely.

export function asText(value: unknown): string {
  return typeof value === 'string' || typeof value === 'number' ? String(value) : '';
}

export function asInteger(value: unknown): number | undefined {
  const text = asText(value);
  return /^-?\d+$/.test(text) ? Number(text) : undefined;
}

export function asFlag(value: unknown): boolean {
  return value === true || ['true', 'yes', '1'].includes(asText(value).toLowerCase());
}

export function asNested(value: unknown): unknown {
  return typeof value === 'string' ? (parseJson(value) ?? value) : value;
}

export function clamp(value: number, min: number, max: number): number {
  return Math.min(Math.max(value, min), max);
}
