/** Something that Relevo stands on did not answer. The work is not at fault and can be tried again. */
export class UnavailableError extends Error {
  override readonly name = 'UnavailableError';
}

export function messageOf(error: unknown): string {
  // A host with several addresses fails with one error for each and no message of its own.
  if (error instanceof AggregateError && !error.message) return error.errors.map(messageOf).join('; ');
  return error instanceof Error ? error.message : String(error);
}

/** Such as `ENOENT`, or a SQLSTATE. Empty for an error that has none. */
export function codeOf(error: unknown): string {
  return error instanceof Error && 'code' in error ? String(error.code) : '';
}

/** Stops waiting after `timeoutMs`. The work itself goes on, so its outcome is unknown. */
export function within<Result>(timeoutMs: number, what: string, work: Promise<Result>): Promise<Result> {
  return new Promise((resolve, reject) => {
    const giveUp = (): void => reject(new UnavailableError(`${what} did not answer within ${timeoutMs} ms`));
    // After a stall, timers run before sockets are read: let an answer that has already arrived win.
    const timer = setTimeout(() => setImmediate(giveUp), timeoutMs);
    work.then(
      (result) => {
        clearTimeout(timer);
        resolve(result);
      },
      (error: Error) => {
        clearTimeout(timer);
        reject(error);
      },
    );
  });
}
