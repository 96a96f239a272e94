// What a `CallThread` runs. Whatever this imports is loaded a second time, so it keeps to the HTTP client.
import { parentPort } from 'node:worker_threads';
import { messageOf } from '#concurrency';
import type { Numbered, TextRequest, TextResult } from './call-thread.js';
import { HttpClient } from './http-client.js';

const http = HttpClient.trusting();
let unsent: Numbered<TextResult> = [];

function flush(): void {
  parentPort?.postMessage(unsent);
  unsent = [];
}

async function resultOf(request: TextRequest): Promise<TextResult> {
  const result = await http.send(request);
  if (result.kind !== 'answered') return result;
  const { kind, status, headers, body } = result;
  return { kind, status, headers, body: body.toString() };
}

async function call(number: number, request: TextRequest): Promise<void> {
  // A request that cannot even be written must not end the thread, and the other calls with it.
  const result = await resultOf(request).catch((error: unknown): TextResult => ({
    kind: 'unreachable',
    detail: messageOf(error),
  }));
  if (unsent.push([number, result]) === 1) setImmediate(flush);
}

parentPort?.on('message', (requests: Numbered<TextRequest>) => {
  for (const [number, request] of requests) void call(number, request);
});
flush();
