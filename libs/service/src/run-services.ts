import { aborted, stopSignal } from '#concurrency';
import { createLog } from '#telemetry';
import type { ServiceDefinition } from './service-definition.js';
import { startServices } from './start-services.js';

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
