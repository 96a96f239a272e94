import type { IncomingHttpHeaders } from 'node:http';
import type { Form } from './form.js';

export type JsonObject = Record<string, unknown>;

export interface ApiRequest {
  method: string;
  /** What follows the API's root, without the query. */
  path: string;
  query: string;
  headers: IncomingHttpHeaders;
  body: Buffer;
  /** The parts of a well-formed multipart body. */
  form?: Form;
  arrivedAtMs: number;
  /** Fires when the exchange ends, answered or not, so that a long poll can stop waiting. */
  onClose(listener: () => void): void;
}

export interface ApiAnswer {
  status: number;
  /** A string or a buffer goes out as it is, anything else as JSON. */
  body: unknown;
  headers?: Record<string, string>;
  /** Why the request was refused, for the record. */
  refusal?: { code: number; description: string; throttled: boolean };
}

/** `drop` resets the connection; `hang` leaves it open and silent. */
export type ApiOutcome = ApiAnswer | 'drop' | 'hang';

export interface Api {
  handle(request: ApiRequest): ApiOutcome | Promise<ApiOutcome>;
  /** The answer to a body over the server's limit. */
  readonly tooLarge: ApiAnswer;
}

export function isJsonObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Undefined, which JSON cannot express, stands for text that does not parse. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

export function isJsonContent(headers: IncomingHttpHeaders): boolean {
  return /^application\/json\s*(;|$)/i.test(headers['content-type'] ?? '');
}

export function download({ bytes, mimeType }: { bytes: Buffer; mimeType: string }): ApiAnswer {
  return { status: 200, body: bytes, headers: { 'content-type': mimeType } };
}
