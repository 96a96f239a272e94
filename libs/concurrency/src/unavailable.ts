/** Something that Relevo stands on did not answer. The work is not at fault and can be tried again. */
export class UnavailableError extends Error {
  override readonly name = 'UnavailableError';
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
