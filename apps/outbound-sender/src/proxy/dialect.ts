import type { IncomingMessage, OutgoingHttpHeaders } from 'node:http';
import type { Readable } from 'node:stream';
import type { HttpMethod } from '#channels';

export interface ProxyRequest {
  method: HttpMethod;
  /** What follows the dialect's prefix, with the query, as it was written. It may hold a token. */
  path: string;
  /** Its headers, and its body, which has not been read yet. */
  incoming: IncomingMessage;
  /** Where it came from. */
  address: string;
  /** Aborts when the answer is complete, or the caller has gone. */
  signal: AbortSignal;
  /** Resolves once the call has its answer. One that is under way outlasts a caller that has gone. */
  served: Promise<unknown>;
}

export interface ProxyAnswer {
  status: number;
  headers: OutgoingHttpHeaders;
  body: Buffer | Readable | object;
}

/** What Relevo itself has to say, before a dialect words it as its platform would. */
export interface Apology {
  status: number;
  detail: string;
  retryAfterMs?: number;
}

/** One platform's API, as the proxy speaks it. */
export interface Dialect {
  readonly prefix: string;
  /** It may throw a `Refusal` or an `UnavailableError`. */
  serve(request: ProxyRequest): Promise<ProxyAnswer>;
  word(apology: Apology): ProxyAnswer;
}
