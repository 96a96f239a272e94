import { parentPort } from 'node:worker_threads';

/**
 * Aborts at SIGTERM, Ctrl-C or a closed terminal. Later signals are ignored: npm passes each one on a second time.
 * Only the main thread hears signals, so in another it aborts at a message from there.
 */
export function stopSignal(): AbortSignal {
  const controller = new AbortController();
  for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP']) process.on(signal, () => controller.abort());
  parentPort?.once('message', () => controller.abort());
  return controller.signal;
}

export function aborted(signal: AbortSignal): Promise<void> {
  return new Promise((resolve) =>
    signal.aborted ? resolve() : signal.addEventListener('abort', () => resolve()),
  );
}
