/** Like `Promise.all`, but leaves nothing under way when it rejects, beside which a second try would run. */
export async function finishAll<Result>(tasks: Promise<Result>[]): Promise<Result[]> {
  await Promise.allSettled(tasks);
  return Promise.all(tasks);
}
