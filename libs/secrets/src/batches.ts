const CALLS_AT_ONCE = 16;

/** Works through `items` in batches, a few at a time. After a failure no more start, and the others end first. */
export async function inBatches<Item>(
  items: readonly Item[],
  size: number,
  work: (batch: Item[]) => Promise<void>,
): Promise<void> {
  let next = 0;
  const failures: unknown[] = [];
  const worker = async (): Promise<void> => {
    while (next < items.length && failures.length === 0)
      await work(items.slice(next, (next += size))).catch((error: unknown) => failures.push(error));
  };
  await Promise.all(Array.from({ length: CALLS_AT_ONCE }, worker));
  if (failures.length > 0) throw failures[0];
}
