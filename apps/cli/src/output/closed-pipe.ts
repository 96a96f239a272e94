const closing = new AbortController();

/** Aborts once a write finds that nobody reads standard output. A command that never ends stops on it. */
export const outputClosed = closing.signal;

/** A reader that has seen enough, as in `relevo dlq list | head`, is not a failure. Nor is a closed terminal. */
export function tolerateClosedPipes(): void {
  for (const stream of [process.stdout, process.stderr]) {
    stream.on('error', (error: NodeJS.ErrnoException) => {
      if (error.code !== 'EPIPE' && !(error.code === 'EIO' && stream.isTTY)) throw error;
      if (stream === process.stdout) closing.abort();
    });
  }
}
