import { describe, expect, it } from 'vitest';
import { z } from 'zod';
import { UnavailableError } from '#concurrency';
import { UnstorableError } from '#database';
import { createLanes, labelOf, LINE, newJob, parcelOf, range } from './support.js';

const bodySchema = z.object({ tenant_id: z.string(), gate: z.string(), text: z.string() });

function arrivalOf(text, changes = {}) {
  const parcel = {
    ...parcelOf('lane', text),
    body: { tenant_id: 'acme', gate: LINE.gate, text, ...changes },
  };
  return { parcel, text: JSON.stringify(parcel) };
}

async function createIntake() {
  const lanes = await createLanes();
  return {
    ...lanes,
    accept: (arrivals, sift?) => lanes.intake.accept(arrivals, bodySchema, ({ gate }) => ({ gate }), sift),
    textsInLane: async () => {
      const texts = [];
      for (let [claimed] = await lanes.claim(1); claimed; [claimed] = await lanes.claim(1)) {
        texts.push(labelOf(claimed).text);
        await lanes.store.settle([lanes.finishing(claimed, 'done')]);
      }
      return texts;
    },
  };
}

describe('LaneIntake', () => {
  it('stores a redelivered batch once, even after its jobs have ended', async () => {
    const { accept, textsInLane } = await createIntake();
    await accept(['a', 'b', 'a'].map((text) => arrivalOf(text)));
    expect(await textsInLane()).toEqual(['a', 'b']);
    await accept(['a', 'b', 'c'].map((text) => arrivalOf(text)));
    expect(await textsInLane()).toEqual(['c']);
  });

  it('keeps text whole that Postgres could not store as it is', async () => {
    const { accept, textsInLane } = await createIntake();
    const texts = ['nul \0', 'half \ud83d', '{"a",NULL}\\'];
    await accept(texts.map((text) => arrivalOf(text)));
    expect(await textsInLane()).toEqual(texts);
  });

  it('makes dead letters of the rows that Postgres refuses, and keeps the rest in order', async () => {
    const { accept, textsInLane, deadLetters } = await createIntake();
    const refused = ['0', '5', '6'];
    await accept(
      range(10)
        .map(String)
        .map((text) => arrivalOf(text, refused.includes(text) ? { gate: '\0' } : {})),
    );
    expect(await textsInLane()).toEqual(['1', '2', '3', '4', '7', '8', '9']);
    expect(await deadLetters()).toMatchObject(
      refused.map((text) => ({ reason: 'unstorable', payload: { text, gate: '\0' } })),
    );
  });

  it("makes a dead letter of what the service's code throws at, but not of what meets an outage", async () => {
    const { accept, textsInLane, deadLetters } = await createIntake();
    const arrivals = ['a', 'poison', 'b'].map((text) => arrivalOf(text));
    const throwing = (error) => async (parcels) => {
      if (parcels.some(({ body }) => body.text === 'poison')) throw error;
      return parcels;
    };
    await expect(accept(arrivals, throwing(new UnavailableError('away')))).rejects.toThrow('away');
    await accept(arrivals, throwing(new URIError('malformed')));
    expect(await textsInLane()).toEqual(['a', 'b']);
    expect(await deadLetters()).toMatchObject([{ reason: 'internal_error', detail: 'malformed' }]);
  });

  it('makes dead letters of what is unreadable or invalid', async () => {
    const { accept, textsInLane, deadLetters } = await createIntake();
    await accept([{ text: 'junk \0', fault: 'not JSON' }, arrivalOf('odd', { gate: 7 }), arrivalOf('good')]);
    expect(await textsInLane()).toEqual(['good']);
    expect(await deadLetters()).toMatchObject([
      { reason: 'unreadable', tenant_id: null, payload: 'junk \0', detail: 'not JSON' },
      { reason: 'invalid_payload', tenant_id: 'acme', payload: { text: 'odd', gate: 7 } },
    ]);
  });

  it('tells each of several callers about its own jobs', async () => {
    const { intake } = await createLanes();
    const groups = [['a', 'b'], ['b'], ['a', 'c']];
    const fresh = await Promise.all(
      groups.map((labels) => intake.enqueue(labels.map((label) => newJob('lane', label)))),
    );
    expect(fresh).toEqual([[true, true], [false], [false, true]]);
  });

  it('fails only the caller whose row is refused, and stores none of its jobs', async () => {
    const { intake, claim } = await createLanes();
    const [refused, innocent] = await Promise.allSettled([
      intake.enqueue([newJob('a', 'fine'), newJob('a', 'refused', { gate: '\0' })]),
      intake.enqueue([newJob('b', 'innocent')]),
    ]);
    expect(refused.reason).toBeInstanceOf(UnstorableError);
    expect(innocent.value).toEqual([true]);
    expect((await claim(5)).map(labelOf)).toEqual(['innocent']);
  });
});
