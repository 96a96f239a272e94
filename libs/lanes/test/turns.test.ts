import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { Turns } from '../src/turns.js';

const between = (min, max) => fc.integer({ min, max });
const lineOf = (tenantId, gate = tenantId, bulk = false) => ({ tenantId, gate, bulk });
const nameOf = ({ tenantId, gate, bulk }) => `${tenantId} ${gate} ${bulk}`;
const open = () => ({ room: Infinity });

/** Plans for lines whose backlog never ends, and starts the jobs. Returns the line of each. */
function claim(turns, lines, admit = open) {
  for (const line of lines) turns.expect(line, 0);
  const { requests } = turns.plan(0, admit);
  for (const request of requests) turns.requestAnswered(request);
  const started = requests.flatMap((request) => Array(request.wanted).fill(request));
  for (const line of started) turns.started(line);
  return started;
}

const countOf = (jobs, key, value) => jobs.filter((job) => job[key] === value).length;

const GATES = ['x', 'y', 'z'];
const anyLine = fc.record({
  tenantId: fc.constantFrom('a', 'b', 'c', 'd'),
  gate: fc.constantFrom(...GATES),
  bulk: fc.boolean(),
});
const anyAdmission = fc.record({
  room: fc.oneof(between(0, 6), fc.constant(Infinity)),
  concurrency: fc.option(between(1, 6), { nil: undefined }),
});
const anyRound = fc.record({ due: fc.array(anyLine), arriving: fc.array(anyLine), ending: between(0, 10) });

describe('Turns', () => {
  it('lets urgent jobs through a gate that has no room for bulk ones', () => {
    const turns = new Turns(100);
    const admit = (_gate?, bulk?) => ({ room: bulk ? 0 : 2 });
    expect(turns.bid(lineOf('a'), 0, admit)).toBeDefined();
    expect(claim(turns, [lineOf('a'), lineOf('a', 'a', true)], admit)).toMatchObject([{ bulk: false }]);
  });

  it('holds a tenant back while its large jobs have half of the bytes, and no other', () => {
    const turns = new Turns(1000);
    const [heavy, light, eventBytes] = [lineOf('heavy'), lineOf('light'), 4 * 2 ** 20];
    let started = 0;
    for (; turns.bid(heavy, 0, open); started += 1) {
      turns.bidAnswered(heavy);
      turns.started(heavy, eventBytes);
    }
    expect(started).toBe(8);
    expect(new Set(claim(turns, [heavy, light]).map(({ tenantId }) => tenantId))).toEqual(new Set(['light']));
    turns.ended(heavy, eventBytes);
    expect(claim(turns, [heavy])).toContainEqual(expect.objectContaining(heavy));
  });

  it('lets a tenant have a few large jobs when others have taken all the bytes', () => {
    const turns = new Turns(1000);
    turns.started(lineOf('heavy'), 64 * 2 ** 20);
    turns.started(lineOf('light'), 2 ** 20);
    expect(turns.bid(lineOf('light'), 0, open)).toBeDefined();
    turns.started(lineOf('light'), 3 * 2 ** 20);
    expect(turns.bid(lineOf('light'), 0, open)).toBeUndefined();
  });

  it('leaves a tenant workers for urgent jobs while its bulk jobs hang', () => {
    const turns = new Turns(100);
    const urgent = lineOf('a');
    expect(turns.hasBulkBeside(urgent)).toBe(false);
    expect(claim(turns, [lineOf('a', 'a', true)])).toHaveLength(48);
    expect(turns.hasBulkBeside(urgent)).toBe(true);
    expect(claim(turns, [urgent])).toHaveLength(2);
  });

  it('never exceeds its workers, the room or concurrency of a gate, or half the workers for a tenant', () => {
    const admissions = fc.record(Object.fromEntries(GATES.map((gate) => [gate, anyAdmission])));
    const property = fc.property(
      between(1, 24),
      admissions,
      fc.array(anyRound),
      (workers, byGate, rounds) => {
        const turns = new Turns(workers);
        const running = [];
        for (const { due, arriving, ending } of rounds) {
          const admit = (gate) => byGate[gate];
          const bids = arriving.flatMap((line) => {
            const bid = turns.bid(line, 0, admit);
            return bid ? [{ ...line, ...bid }] : [];
          });
          const started = [...claim(turns, due, admit), ...bids];
          for (const line of bids) {
            turns.bidAnswered(line);
            turns.started(line);
          }
          running.push(...started);
          expect(running.length).toBeLessThanOrEqual(workers);
          for (const { gate, tenantId, concurrency } of started) {
            expect(concurrency).toBe(byGate[gate].concurrency);
            expect(countOf(started, 'gate', gate)).toBeLessThanOrEqual(byGate[gate].room);
            expect(countOf(running, 'gate', gate)).toBeLessThanOrEqual(concurrency ?? Infinity);
            expect(countOf(running, 'tenantId', tenantId)).toBeLessThanOrEqual(Math.ceil(workers / 2));
          }
          for (const line of running.splice(0, ending)) turns.ended(line);
          turns.forgetIdle();
        }
      },
    );
    fc.assert(property, { seed: 1, numRuns: 200 });
  });

  it('deals workers evenly between tenants, however many lines each has', () => {
    const property = fc.property(
      between(1, 64),
      fc.array(between(1, 5), { minLength: 2, maxLength: 6 }),
      (workers, lineCounts) => {
        const lines = lineCounts.flatMap((length, tenant) =>
          Array.from({ length }, (_, gate) => lineOf(`${tenant}`, `${tenant}/${gate}`)),
        );
        const started = claim(new Turns(workers), lines);
        const shares = lineCounts.map((_, tenant) => countOf(started, 'tenantId', `${tenant}`));
        expect(Math.max(...shares) - Math.min(...shares)).toBeLessThanOrEqual(1);
        expect(started.length).toBeGreaterThanOrEqual(workers / 2);
      },
    );
    fc.assert(property, { seed: 2 });
  });

  it('starves no urgent line, however few the workers', () => {
    const urgentLines = fc.array(
      anyLine.map((line) => ({ ...line, bulk: false })),
      { minLength: 1 },
    );
    const property = fc.property(between(1, 4), urgentLines, (workers, lines) => {
      const turns = new Turns(workers);
      const roundsMax = new Set(lines.map(({ tenantId }) => tenantId)).size * GATES.length;
      for (let period = 0; period < 3; period += 1) {
        const served = new Set();
        for (let round = 0; round < roundsMax; round += 1) {
          for (const line of claim(turns, lines)) {
            served.add(nameOf(line));
            turns.ended(line);
          }
        }
        expect(served).toEqual(new Set(lines.map(nameOf)));
      }
    });
    fc.assert(property, { seed: 3 });
  });

  it.each([
    ['is served at another gate meanwhile', 'open'],
    ['also waits at a closed gate', 'closed'],
  ])('shares a gate evenly with a tenant that %s', (_, other) => {
    const turns = new Turns(64);
    const rooms = { shared: 0, open: 1, closed: 0 };
    const admit = (gate) => ({ room: rooms[gate] });
    const served = [];
    while (served.length < 10) {
      rooms.shared = 0;
      for (const job of claim(turns, [lineOf('b', other)], admit)) turns.ended(job);
      rooms.shared = 1;
      const [job] = claim(turns, [lineOf('a', 'shared'), lineOf('b', 'shared')], admit);
      turns.ended(job);
      served.push(job);
    }
    expect(countOf(served, 'tenantId', 'b')).toBe(5);
  });

  it('has workers left for a newcomer after several tenants hang on to theirs', () => {
    const turns = new Turns(64);
    expect(['a', 'b', 'c', 'd'].map((tenant) => claim(turns, [lineOf(tenant)]).length)).toEqual([
      32, 16, 8, 4,
    ]);
  });

  it('gives bulk work only the room that urgent work does not want', () => {
    const turns = new Turns(64);
    const [bulk, urgent] = [lineOf('a', 'bot', true), lineOf('a', 'bot')];
    expect(claim(turns, [bulk, urgent], () => ({ room: 2 }))).toMatchObject([urgent, urgent]);
    expect(claim(turns, [], () => ({ room: 2 }))).toMatchObject([bulk, bulk]);
  });

  it('passes over a closed gate, says when it reopens, and remembers its line', () => {
    const turns = new Turns(8);
    for (const gate of ['closed', 'open']) turns.expect(lineOf('a', gate), 0);
    const plan = turns.plan(100, (gate) => (gate === 'closed' ? { room: 0, reopensInMs: 50 } : open()));
    expect(plan).toMatchObject({ requests: [{ gate: 'open' }], nextAtMs: 150 });
    turns.requestAnswered(plan.requests[0]);
    turns.forgetIdle();
    expect(turns.plan(150, open).requests).toMatchObject([{ gate: 'closed' }]);
  });

  it('lets no new job overtake lanes that are due in its line, or that a claim may yet find', () => {
    const turns = new Turns(64);
    const mayBid = (line, nowMs) => turns.bid(line, nowMs, open) !== undefined;
    turns.expect(lineOf('a'), 100);
    expect([mayBid(lineOf('a'), 99), mayBid(lineOf('a'), 100), mayBid(lineOf('b'), 100)]).toEqual([
      true,
      false,
      true,
    ]);

    const [request] = turns.plan(100, () => ({ room: 2 })).requests;
    turns.forgetIdle();
    expect(mayBid(lineOf('a'), 101)).toBe(false);
    turns.requestAnswered(request);
    expect([mayBid(lineOf('a'), 102), mayBid(lineOf('a', 'a', true), 102)]).toEqual([true, false]);
  });

  it('asks from a line at the earliest time expected, and only once', () => {
    const turns = new Turns(8);
    for (const dueAtMs of [300, 200, 400]) turns.expect(lineOf('a'), dueAtMs);
    expect(turns.plan(199, open)).toEqual({ requests: [], nextAtMs: 200 });
    expect(turns.plan(200, open).requests).toHaveLength(1);
    expect(turns.plan(201, open).requests).toEqual([]);
  });
});

describe('at a gate that other replicas help to fill', () => {
  const capped = () => ({ room: Infinity, concurrency: 8 });
  const lines = ['a', 'b', 'c'].map((tenantId) => lineOf(tenantId, 'shared'));

  /** Claims until there is nothing to ask for, with that many places free. Returns who got them, and the claims made. */
  function claimUntilQuiet(turns, free) {
    const served = [];
    let claims = 0;
    for (
      let { requests } = turns.plan(0, capped);
      requests.length > 0;
      { requests } = turns.plan(0, capped)
    ) {
      if (++claims > 100) throw new Error('it asks for ever');
      for (const request of requests) turns.requestAnswered(request);
      const granted = requests.slice(0, free - served.length);
      for (const request of requests.slice(granted.length)) turns.turnedAway(request);
      for (const request of granted) {
        served.push(request);
        turns.started(request);
        turns.expect(request, 0);
      }
    }
    return { served, claims };
  }

  function crowded() {
    const turns = new Turns(64);
    for (const line of lines) turns.expect(line, 0);
    return { turns, running: claimUntilQuiet(turns, 1).served[0] };
  }

  it('gives the places that it frees to each tenant in turn, at two claims a place', () => {
    const { turns, running } = crowded();
    const order = [running];
    while (order.length < 7) {
      turns.ended(order.at(-1));
      const { served, claims } = claimUntilQuiet(turns, 1);
      expect(claims).toBeLessThanOrEqual(2);
      order.push(...served);
    }
    expect(order.map(({ tenantId }) => tenantId).join('')).toBe('abcabca');
  });

  it('tries once more for a survey, and takes all that has come free elsewhere', () => {
    const { turns } = crowded();
    expect(turns.plan(0, capped).requests).toEqual([]);
    turns.expect(lines[0], 0);
    expect(claimUntilQuiet(turns, 5).served).toHaveLength(5);
  });

  it('asks for all its room again once the gate has not been full for a whole survey', () => {
    const { turns } = crowded();
    turns.forgetIdle();
    expect(turns.plan(0, capped).requests).toEqual([]);
    turns.forgetIdle();
    expect(turns.plan(0, capped).requests.reduce((sum, { wanted }) => sum + wanted, 0)).toBe(7);
  });
});
