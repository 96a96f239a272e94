// Preloaded into a process under test. On SIGUSR2, the services' thread collects its garbage and writes down how much
// is left: unlike the resident size, that does not depend on how far the heap has been allowed to grow.
import { renameSync, writeFileSync } from 'node:fs';
import { getHeapStatistics, setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { BroadcastChannel, isMainThread, threadId } from 'node:worker_threads';

const SERVICES_THREAD = 1;

const channel = new BroadcastChannel('heap probe');
if (isMainThread) process.on('SIGUSR2', () => channel.postMessage('measure'));
else if (threadId === SERVICES_THREAD) {
  channel.onmessage = () => {
    setFlagsFromString('--expose-gc');
    runInNewContext('gc')();
    const { used_heap_size, external_memory } = getHeapStatistics();
    const file = `${process.env.HEAP_PROBE_FOLDER}/${process.pid}`;
    writeFileSync(`${file}.part`, `${used_heap_size + external_memory}`);
    renameSync(`${file}.part`, file);
  };
}
channel.unref();
