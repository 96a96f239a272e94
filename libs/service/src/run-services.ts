import { createLog } from '#telemetry';
import type { ServiceDefinition } from './service-definition.js';
import { startServices } from './start-services.js';

/** Aborts at SIGTERM, Ctrl-C or a closed terminal. Later signals are ignored: npm passes each one on a second time. */
export function stopSignal(): AbortSignal {
  const controller = new AbortController();
  for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP']) process.on(signal, () => controller.abort());
  return controller.signal;
}

export function aborted(signal: AbortSignal): Promise<void> {
  return new Promise((resolve) =>
    signal.aborted ? resolve() : signal.addEventListener('abort', () => resolve()),
  );
}

/** Runs the services on the infrastructure in the environment until told to stop, then drains and exits. */
export async function runServices(services: readonly ServiceDefinition[]): Promise<never> {
  const signal = stopSignal();
  const running = await startServices(services, process.env);
  await aborted(signal);
  createLog('relevo').info('draining');
  await running.stop();
  // Jobs that outlasted the drain would keep the process alive.
  process.exit(0);
}
