import fc from 'fast-check';
import { expect, it } from 'vitest';
import { LeaseKeeper } from '../src/lease-keeper.js';

const LEASE_MS = 60_000;

const newKeeper = () => new LeaseKeeper({ leaseMs: LEASE_MS }, undefined);

it('holds exactly the leases that were not dropped, in whatever order and however often others were', () => {
  fc.assert(
    fc.property(fc.array(fc.option(fc.nat(), { freq: 2 }), { minLength: 1, size: 'medium' }), (steps) => {
      const [keeper, leases, dropped] = [newKeeper(), [], new Set()];
      for (const pick of steps) {
        // All alike, as after a failover that gave out one fence twice.
        if (pick === null || leases.length === 0) {
          leases.push(keeper.keep({ lane: 'a', fence: '1' }, performance.now()));
        } else {
          keeper.drop(leases[pick % leases.length]);
          dropped.add(leases[pick % leases.length]);
        }
        expect(leases.map((lease) => keeper.holds(lease))).toEqual(
          leases.map((lease) => !dropped.has(lease)),
        );
      }
    }),
    { seed: 1 },
  );
});

it('does not hold a lease that was not renewed in time', () => {
  const keeper = newKeeper();
  expect(keeper.holds(keeper.keep({ lane: 'a', fence: '1' }, performance.now() - LEASE_MS))).toBe(false);
});
