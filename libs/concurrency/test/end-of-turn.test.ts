import { setImmediate as nextTurn } from 'node:timers/promises';
import { expect, it } from 'vitest';
import { endOfTurn } from '#concurrency';

it('lets what began in separate callbacks go on side by side, in order, turn after turn', async () => {
  for (const _turn of [1, 2]) {
    const steps = [];
    const work = async (name) => {
      await nextTurn();
      steps.push(`${name} arrives`);
      await endOfTurn();
      await Promise.resolve(steps.push(`${name} begins`));
      steps.push(`${name} ends`);
    };
    await Promise.all([work('a'), work('b')]);
    expect(steps).toEqual(['a arrives', 'b arrives', 'a begins', 'b begins', 'a ends', 'b ends']);
  }
});
