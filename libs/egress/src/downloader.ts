import type { Readable } from 'node:stream';
import { Agent, request } from 'undici';
import { messageOf } from '#concurrency';
import { type AddressRange, ForbiddenAddressError, guardedConnector } from './address-guard.js';
import type { HttpAnswer, HttpFailure } from './http-client.js';

const CONNECT_TIMEOUT_MS = 10_000;
/** For the headers, and between two pieces of the body. It does not run while the reader holds the body back. */
const SILENCE_TIMEOUT_MS = 30_000;

export interface DownloadRequest {
  url: string;
  headers: Record<string, string>;
  /** The operator named this origin, so it may be a private address. */
  isTrusted: boolean;
  /** Ends the download at any point. */
  signal: AbortSignal;
}

/** `body` holds a connection until it is read to its end or destroyed. It fails once it passes the size bound. */
export type Download = Omit<HttpAnswer, 'body'> & { body: Readable };

/** Opens files as streams, which are fetched no faster than they are read. It follows no redirect. */
export class Downloader {
  private readonly trusting: Agent;
  private readonly guarded: Agent;

  constructor(
    allowed: readonly AddressRange[],
    private readonly bytesMax: number,
  ) {
    const bounds = {
      headersTimeout: SILENCE_TIMEOUT_MS,
      bodyTimeout: SILENCE_TIMEOUT_MS,
      maxResponseSize: bytesMax,
    };
    this.trusting = new Agent({ ...bounds, connect: { timeout: CONNECT_TIMEOUT_MS } });
    this.guarded = new Agent({ ...bounds, connect: guardedConnector(allowed, CONNECT_TIMEOUT_MS) });
  }

  async open({ url, headers, isTrusted, signal }: DownloadRequest): Promise<Download | HttpFailure> {
    try {
      const dispatcher = isTrusted ? this.trusting : this.guarded;
      const answer = await request(url, { dispatcher, headers, signal });
      // Destroying a body that has not ended is an error event, and nobody may be listening.
      const body = answer.body.on('error', () => undefined);
      if (Number(answer.headers['content-length']) > this.bytesMax) {
        body.destroy();
        return { kind: 'too_large', detail: `the file is over ${this.bytesMax} bytes` };
      }
      return { kind: 'answered', status: answer.statusCode, headers: answer.headers, body };
    } catch (error) {
      return {
        kind: error instanceof ForbiddenAddressError ? 'forbidden' : 'unreachable',
        detail: messageOf(error),
      };
    }
  }

  async close(): Promise<void> {
    await Promise.all([this.trusting.destroy(), this.guarded.destroy()]);
  }
}
