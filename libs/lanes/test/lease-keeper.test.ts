import { expect, it } from 'vitest';
import { LeaseKeeper } from '../src/lease-keeper.js';

function keeping(...leases) {
  const keeper = new LeaseKeeper({ leaseMs: 60_000 }, undefined);
  for (const lease of leases) keeper.keep(lease, performance.now());
  return keeper;
}

it('tells apart two lanes with one fence, as a failover that lost commits can give', () => {
  const leases = ['a', 'b'].map((lane) => ({ lane, fence: '1' }));
  const keeper = keeping(...leases);
  keeper.drop(leases[0]);
  expect(leases.map((lease) => keeper.holds(lease))).toEqual([false, true]);
});

it("gives a lane that was claimed again to its new lease, which the old one's end leaves alone", () => {
  const leases = ['1', '2'].map((fence) => ({ lane: 'a', fence }));
  const keeper = keeping(...leases);
  expect(leases.map((lease) => keeper.holds(lease))).toEqual([false, true]);
  keeper.drop(leases[0]);
  expect(keeper.holds(leases[1])).toBe(true);
});
