import { isMainThread } from 'node:worker_threads';
import { rerunInRoomyThread } from './serve/roomy-thread.js';

// A reader that has seen enough, as in `relevo dlq list | head`, is not a failure.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
});

if (isMainThread && process.argv[2] === 'serve') await rerunInRoomyThread(new URL(import.meta.url));
else await import('./run-program.js');
