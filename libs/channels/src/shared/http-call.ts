import { type Call, isRecord, quote } from '#contracts';
import type { HttpMethod } from '../adapter.js';
import { type Refusal, refuse } from './refusal.js';

const METHODS: readonly HttpMethod[] = ['GET', 'POST', 'PUT', 'PATCH', 'DELETE'];

/** A call to a REST API, taken apart so that what is checked is exactly what is sent. */
export interface HttpCall {
  ok: true;
  method: HttpMethod;
  /** Decoded, and without the API's version. */
  segments: string[];
  query: URLSearchParams;
  /** The two above, encoded again. */
  path: string;
  body: object | undefined;
}

export function invalidCall(detail: string): Refusal {
  return refuse('invalid_call', detail);
}

export function forbiddenCall(detail: string): Refusal {
  return refuse('forbidden_call', detail);
}

function segmentsOf(pathname: string): string[] | undefined {
  try {
    const segments = pathname
      .replace(/^\/?(v\d+(\.\d+)?\/)?/, '')
      .split('/')
      .map(decodeURIComponent);
    // A server, or a proxy before it, may resolve these into another path.
    return segments.some((segment) => /^\.*$|[/\\]/.test(segment) || !segment.isWellFormed())
      ? undefined
      : segments;
  } catch {
    return undefined;
  }
}

function encodeSegment(segment: string): string {
  return encodeURIComponent(segment).replaceAll('%40', '@');
}

export function readHttpCall({ method: given, path, params }: Call): HttpCall | Refusal {
  const method = METHODS.find((known) => known === given.toUpperCase());
  if (method === undefined) return invalidCall(`${quote(given)} is not one of ${METHODS.join(', ')}`);
  if (path === undefined) return invalidCall('"path" is required');
  const [pathname = '', ...search] = path.split('?');
  const segments = segmentsOf(pathname);
  if (!segments) return invalidCall('"path" must follow the API root, with no empty, "." or ".." part');

  const query = new URLSearchParams(search.join('?'));
  const hasBody = method !== 'GET' && method !== 'DELETE';
  if (!hasBody && Array.isArray(params)) return invalidCall(`the "params" of a ${method} cannot be a list`);
  for (const [key, value] of Object.entries(!hasBody && isRecord(params) ? params : {}))
    query.append(key, typeof value === 'string' ? value : JSON.stringify(value));

  const encoded = `/${segments.map(encodeSegment).join('/')}${query.size > 0 ? `?${query.toString()}` : ''}`;
  return { ok: true, method, segments, query, path: encoded, body: hasBody ? params : undefined };
}

function entriesIn(value: unknown): [string, unknown][] {
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap((entry) => [entry, ...entriesIn(entry[1])]);
}

/** Every key and value in the query, and in the body at any depth. */
export function parametersOf({ query, body }: HttpCall): [string, unknown][] {
  return [...query, ...entriesIn(body)];
}
