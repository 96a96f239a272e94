import { once } from 'node:events';
import { setFlagsFromString } from 'node:v8';
import { Worker } from 'node:worker_threads';
import { aborted, stopSignal } from '#concurrency';

/** Three semi-spaces of 64 MB, of which two are ever in use, and those only under load. */
const YOUNG_GENERATION_MB = 192;

/**
 * Runs this command line again in a thread whose heap suits a service, and ends with its exit code.
 *
 * A message lives through several commits. In Node's small young generation it is copied at each collection and then
 * promoted, which took a quarter of the CPU. A program can size only a new thread's heap, not its own.
 */
export async function rerunInRoomyThread(entry: URL): Promise<void> {
  // Left alone, the old generation grows to four times what is live before it is collected.
  setFlagsFromString('--heap-growing-percent=60');
  // V8 would learn from a burst to make some objects old from birth, and those keep a message alive after its end.
  setFlagsFromString('--no-allocation-site-pretenuring');
  const thread = new Worker(entry, {
    argv: process.argv.slice(2),
    resourceLimits: { maxYoungGenerationSizeMb: YOUNG_GENERATION_MB },
  });
  void aborted(stopSignal()).then(() => thread.postMessage('stop'));
  [process.exitCode] = (await once(thread, 'exit')) as [number];
}
