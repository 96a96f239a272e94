import { expect, it } from 'vitest';
import { ThreadShares } from '#concurrency';

function sharesOn(terms = {}) {
  const clock = { nowMs: 0 };
  const shares = new ThreadShares({ ...terms, nowMs: () => clock.nowMs });
  return { clock, shares, taking: (ms: number) => () => (clock.nowMs += ms) };
}

it('rests the tenant whose work was slow, even if it threw, and no other', () => {
  const { shares, taking } = sharesOn();
  const fail = () => {
    taking(200)();
    throw new Error('invalid');
  };
  expect(() => shares.spend('acme', fail)).toThrow('invalid');
  expect([shares.restMs('acme'), shares.restMs('globex')]).toEqual([300, 0]);
});

it('counts no amount of ordinary work', () => {
  const { shares, taking } = sharesOn({ freeMs: 2 });
  for (let piece = 0; piece < 1000; piece += 1) shares.spend('acme', taking(2));
  expect(shares.restMs('acme')).toBe(0);
});

it('does not charge a tenant for the whole of a standstill', () => {
  const { shares, taking } = sharesOn();
  shares.spend('acme', taking(60_000));
  expect(shares.restMs('acme')).toBe(0);
});

it("does a resting tenant's work in the order it came, and another's meanwhile", async () => {
  const { clock, shares, taking } = sharesOn();
  const done = [];
  const run = (tenantId: string, name: string) => shares.run(tenantId, () => done.push(name));
  shares.spend('acme', taking(55));
  const first = run('acme', 'first');
  await run('globex', 'other');
  clock.nowMs += 1000;
  await Promise.all([run('acme', 'second'), first]);
  expect(done).toEqual(['other', 'first', 'second']);
});

it('gives up on all whose turn would come too late, the cheap ones too', async () => {
  const { clock, shares, taking } = sharesOn({ patienceMs: 800 });
  const runs = [500, 500, 1].map((ms) => shares.run('acme', taking(ms), (restMs) => `in ${restMs} ms`));
  expect(await Promise.all(runs)).toEqual([500, 'in 900 ms', 'in 900 ms']);
  expect(clock.nowMs).toBe(500);
});
