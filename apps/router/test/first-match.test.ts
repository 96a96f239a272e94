import { expect, it } from 'vitest';
import { ThreadShares } from '#concurrency';
import { firstMatch } from '../src/routing/first-match.js';

/** Routes whose patterns each take that long, of which only the last matches. */
function tenantWith(count: number, eachMs: number) {
  const clock = { nowMs: 0, runs: 0 };
  const time = new ThreadShares({ nowMs: () => clock.nowMs });
  const routes = Array.from({ length: count }, (_, index) => ({
    matches: () => true,
    isFoundIn() {
      clock.nowMs += eachMs;
      clock.runs += 1;
      return index === count - 1;
    },
  }));
  const find = (isPatient: boolean) =>
    firstMatch(routes, { event: { tenant_id: 'acme', text: 'hi' }, time, isPatient });
  return { clock, time, routes, find };
}

it('matches a whole batch of ordinary texts at once', () => {
  const { routes, find } = tenantWith(10, 0.005);
  for (let event = 0; event < 500; event += 1) expect(find(false)).toBe(routes[9]);
});

it('stops after one slow pattern for a caller that cannot wait, and tries none while the tenant rests', () => {
  const { clock, time, find } = tenantWith(200, 200);
  expect([find(false), find(false), clock.runs]).toEqual([undefined, undefined, 1]);
  expect(time.restMs('acme')).toBe(300);
});

it('goes on where it stopped for one that can, and gives up the thread meanwhile', async () => {
  const { clock, routes, find } = tenantWith(2, 51);
  const found = find(true);
  expect(clock.runs).toBe(1);
  clock.nowMs += 2;
  expect([await found, clock.runs]).toEqual([routes[1], 2]);
});

it('does not rest at a pattern whose route is not for the event', () => {
  const { routes, find } = tenantWith(2, 200);
  void find(false);
  routes[0].matches = () => false;
  routes[1].isFoundIn = undefined;
  expect(find(false)).toBe(routes[1]);
});
