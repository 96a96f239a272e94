import { Worker } from 'node:worker_threads';
import { messageOf } from '#concurrency';
import { createLog } from '#telemetry';
import type { HttpAnswer, HttpFailure, HttpRequest } from './http-client.js';

const ENTRY = new URL('call-thread-main.js', import.meta.url);

/** It holds little beyond the calls in flight, so a larger one would only take memory. */
const YOUNG_GENERATION_MB = 12;

const ENDED: HttpFailure = { kind: 'disconnected', detail: 'the thread that made the call has ended' };

/** Bodies cross as text, since a Buffer would take along the whole block that it lies in. */
export type TextRequest = Omit<HttpRequest, 'body' | 'signal'> & { body?: string };
export type TextResult = (Omit<HttpAnswer, 'body'> & { body: string }) | HttpFailure;

/** What the threads send each other: a turn's calls, or its results, each under the call's number. */
export type Numbered<Item> = [number, Item][];

/**
 * Runs a trusting `HttpClient` on a thread of its own. The services' thread is what limits a process, and HTTP would
 * take a seventh of it, before any TLS.
 */
export class CallThread {
  private readonly worker: Worker;
  private state: 'starting' | 'ready' | 'ended' = 'starting';
  private unsent: Numbered<TextRequest> = [];
  /** By number, and numbers are used again. A Map that fills and empties would keep each job alive after its end. */
  private readonly waiting: (((result: TextResult) => void) | undefined)[] = [];
  private readonly freeNumbers: number[] = [];

  constructor(entry = ENTRY) {
    this.worker = new Worker(entry, { resourceLimits: { maxYoungGenerationSizeMb: YOUNG_GENERATION_MB } })
      .on('message', (results: Numbered<TextResult>) => this.receive(results))
      .on('error', (error) =>
        createLog('egress').error('the call thread failed', { error: messageOf(error) }),
      )
      .on('exit', () => this.end());
    this.worker.unref();
  }

  get isReady(): boolean {
    return this.state === 'ready';
  }

  /** Only while it is ready. */
  send(request: TextRequest): Promise<TextResult> {
    return new Promise((resolve) => {
      const number = this.freeNumbers.pop() ?? this.waiting.length;
      this.waiting[number] = resolve;
      if (this.unsent.push([number, request]) === 1) process.nextTick(() => this.flush());
    });
  }

  async close(): Promise<void> {
    await this.worker.terminate();
  }

  private flush(): void {
    this.worker.postMessage(this.unsent);
    this.unsent = [];
  }

  /** The thread's first message, which is empty, says that it listens. */
  private receive(results: Numbered<TextResult>): void {
    if (this.state === 'starting') this.state = 'ready';
    for (const [number, result] of results) {
      this.waiting[number]?.(result);
      this.waiting[number] = undefined;
      this.freeNumbers.push(number);
    }
  }

  private end(): void {
    this.state = 'ended';
    for (const resolve of this.waiting.splice(0)) resolve?.(ENDED);
  }
}
