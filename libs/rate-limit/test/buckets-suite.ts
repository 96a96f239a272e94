import fc from 'fast-check';
import { expect, it } from 'vitest';
import { DONE } from '../src/rules.js';
import { anyPace, anyWindow, between, MINUTE, obeys, pace, pause, take, windowOf } from './support.js';

const granted = (minutes = 0) => ({ verdict: 'granted', waitMs: minutes * MINUTE });
const denied = (verdict, minutes) => ({ verdict, waitMs: minutes * MINUTE });

const CHATS = ['a', 'b', 'c'];

const anyTraffic = fc.record({
  shared: fc.tuple(anyPace('bot-pace'), anyWindow('bot-window')),
  own: fc.tuple(...CHATS.map((chat) => fc.tuple(anyPace(`${chat}-pace`), anyWindow(`${chat}-window`)))),
  horizon: between(0, 10),
  asks: fc.array(fc.record({ chat: between(0, CHATS.length - 1), after: between(0, 3) }), {
    maxLength: 40,
    size: 'max',
  }),
});

/** What any buckets must do. `createBuckets` returns empty ones that tell the time by the function it is given. */
export function behavesAsBuckets(createBuckets) {
  async function start() {
    const clock = { nowMs: 1_800_000_000_000 };
    const buckets = await createBuckets(() => clock.nowMs);
    return {
      clock,
      apply: async (...operations) => buckets.apply(operations),
      pass: (minutes) => (clock.nowMs += minutes * MINUTE),
    };
  }

  async function play({ shared, own, horizon, asks }, isSkipped = (_index) => false) {
    const { apply, pass } = await start();
    const answers = [];
    for (const [index, { chat, after }] of asks.entries()) {
      const nowMs = pass(after);
      if (isSkipped(index)) continue;
      const [{ verdict, waitMs }] = await apply(take({ own: own[chat], shared, horizon }));
      answers.push({ chat, verdict, waitMs, atMs: nowMs + waitMs });
    }
    return answers;
  }

  const isGranted = ({ verdict }) => verdict === 'granted';

  it('books evenly spaced slots under a shared pace, as far as the horizon', async () => {
    const { apply } = await start();
    const takes = [1, 2, 3, 4].map(() => take({ shared: [pace('bot', 2)], horizon: 4 }));
    expect(await apply(...takes)).toEqual([granted(), granted(2), granted(4), denied('shared', 6)]);
  });

  it("never books ahead for a chat's own rule, so other chats get the slot", async () => {
    const { apply } = await start();
    const from = (chat) => take({ own: [pace(chat, 10)], shared: [pace('bot', 1)], horizon: 20 });
    expect(await apply(from('a'), from('a'), from('b'))).toEqual([granted(), denied('own', 10), granted(1)]);
  });

  it('lends a burst, and saves up no more than that while idle', async () => {
    const { apply, pass } = await start();
    const askThrice = () => apply(...[1, 2, 3].map(() => take({ own: [pace('chat', 6, 2)] })));
    expect(await askThrice()).toEqual([granted(), granted(), denied('own', 6)]);
    pass(600);
    expect(await askThrice()).toEqual([granted(), granted(), denied('own', 6)]);
  });

  it('opens a full window when its oldest send leaves it', async () => {
    const { apply, pass } = await start();
    const ask = () => take({ own: [windowOf('group', 2, 10)] });
    await apply(ask());
    pass(3);
    expect(await apply(ask(), ask())).toEqual([granted(), denied('own', 7)]);
    pass(7);
    expect(await apply(ask(), ask())).toEqual([granted(), denied('own', 3)]);
  });

  it('books every item of an album at once, so that albums asked for together cannot overfill a window', async () => {
    const { apply } = await start();
    const album = () => take({ shared: [pace('pace', 1), windowOf('bot', 12, 20)], weight: 5, horizon: 30 });
    expect(await apply(album(), album(), album(), album(), album())).toEqual([
      granted(),
      granted(5),
      granted(20),
      granted(25),
      denied('shared', 40),
    ]);
  });

  it('counts every item of a late album from when it arrived', async () => {
    const { apply, pass } = await start();
    const rule = windowOf('bot', 6, 10);
    await apply(take({ shared: [rule], weight: 5, ticket: 'late' }));
    pass(3);
    await apply({ op: 'postpone', ticket: 'late', weight: 5, rule, agoMs: 0 });
    const askOne = () => take({ shared: [rule] });
    expect(await apply(askOne(), askOne())).toEqual([granted(), denied('shared', 10)]);
  });

  it('keeps the longest pause that it was told of', async () => {
    const { apply, pass } = await start();
    await apply(...[9, 2].map((minutes) => ({ op: 'pause', key: 'bot', delayMs: minutes * MINUTE })));
    pass(5);
    expect(await apply(take({ shared: [pause('bot')] }))).toEqual([denied('shared', 4)]);
    pass(4);
    expect(await apply(take({ shared: [pause('bot')] }))).toEqual([granted()]);
  });

  it.each([pace('chat', 10), windowOf('chat', 1, 10)])(
    'counts a late send from its arrival under a $kind, and never moves it back',
    async (rule) => {
      const { apply, pass } = await start();
      const arrived = (ago) => ({ op: 'postpone', ticket: 'late', rule, agoMs: ago * MINUTE });
      await apply(take({ own: [rule], ticket: 'late' }));
      pass(4);
      await apply(arrived(1), arrived(3));
      expect(await apply(take({ own: [rule] }))).toEqual([denied('own', 9)]);
    },
  );

  it('applies a batch of every kind of operation in order, and rules on each in its place', async () => {
    const { apply } = await start();
    const [chat, bot] = [pace('chat', 10), pause('bot')];
    const rulings = await apply(
      { op: 'postpone', ticket: 'late', rule: chat, agoMs: 3 * MINUTE },
      take({ own: [chat], shared: [bot] }),
      take({}),
      { op: 'pause', key: 'bot', delayMs: 8 * MINUTE },
      take({ shared: [bot] }),
      take({ own: [chat], shared: [bot], horizon: 8 }),
    );
    expect(rulings).toEqual([DONE, denied('own', 7), granted(), DONE, denied('shared', 8), granted(8)]);
  });

  it('counts a postponed send once', async () => {
    const { apply, pass } = await start();
    const rule = windowOf('group', 2, 10);
    await apply(take({ own: [rule], ticket: 'late' }));
    pass(1);
    await apply({ op: 'postpone', ticket: 'late', rule, agoMs: 0 });
    expect(await apply(take({ own: [rule] }), take({ own: [rule] }))).toEqual([granted(), denied('own', 10)]);
  });

  it('never grants slots beyond any pace, window or horizon', async () => {
    const property = fc.asyncProperty(anyTraffic, async (traffic) => {
      const grants = (await play(traffic)).filter(isGranted);
      const broken = (rules, sends) =>
        rules.filter(
          (rule) =>
            !obeys(
              rule,
              sends.map(({ atMs }) => atMs),
            ),
        );
      expect(broken(traffic.shared, grants)).toEqual([]);
      for (const [index, rules] of traffic.own.entries())
        expect(
          broken(
            rules,
            grants.filter(({ chat }) => chat === index),
          ),
        ).toEqual([]);
      expect(grants.filter(({ waitMs }) => waitMs > traffic.horizon * MINUTE)).toEqual([]);
    });
    await fc.assert(property, { seed: 1, numRuns: 60 });
  });

  it('takes nothing for a denial: without the denied asks, the grants are the same', async () => {
    const property = fc.asyncProperty(anyTraffic, async (traffic) => {
      const answers = await play(traffic);
      expect(await play(traffic, (index) => !isGranted(answers[index]))).toEqual(answers.filter(isGranted));
    });
    await fc.assert(property, { seed: 2, numRuns: 40 });
  });

  it('gives a backlog every slot of the rate', async () => {
    const property = fc.asyncProperty(
      between(1, 6),
      between(1, 8),
      between(0, 10),
      async (interval, limit, horizon) => {
        const { apply, clock } = await start();
        const shared = [pace('pace', interval), windowOf('window', limit, limit * interval)];
        const startMs = clock.nowMs;
        const slots = [];
        for (let ask = 0; ask < 40; ask += 1) {
          const [{ verdict, waitMs }] = await apply(take({ shared, horizon }));
          if (verdict === 'granted') slots.push((clock.nowMs + waitMs - startMs) / MINUTE);
          else clock.nowMs += waitMs;
        }
        expect(slots.length).toBeGreaterThanOrEqual(20);
        expect(slots).toEqual(slots.map((_, index) => index * interval));
      },
    );
    await fc.assert(property, { seed: 3, numRuns: 20 });
  });
}
