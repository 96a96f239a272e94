import { beforeEach, describe, expect, it, onTestFinished, vi } from 'vitest';
import { UnavailableError } from '#concurrency';
import { setLogLevel } from '#telemetry';
import { withChannel } from '../../../test/support/clean-slate.js';
import { until } from '../../../test/support/until.js';
import {
  amqpUrl,
  connectBroker,
  drain,
  emptyQueues,
  firstArrivals,
  openBroker,
  parcelOf,
  range,
  SHARDS,
} from './support.js';

// A busy thread, which would never get round to acknowledging by itself.
vi.mock('#concurrency', async (original) => ({ ...(await original()), patienceMs: () => 3_600_000 }));

const EVENTS = 'relevo.events';

const publish = (broker, ...bodies) =>
  broker.publisher.publish(
    EVENTS,
    0,
    bodies.map((body) => JSON.stringify(parcelOf(body))),
    20_000,
  );
const deleteQueue = () => withChannel(amqpUrl, (channel) => channel.deleteQueue(`${EVENTS}.0`));

beforeEach(async () => {
  setLogLevel('error');
  await emptyQueues();
});

describe('publishing', () => {
  it('fails at once while there is no connection', async () => {
    await expect(publish(openBroker(), 'too early')).rejects.toThrow(UnavailableError);
  });

  it('fails when the queue is gone, and declares it again for the next try', async () => {
    const broker = await connectBroker();
    await deleteQueue();
    await expect(publish(broker, 'first try')).rejects.toThrow(UnavailableError);

    await until('the publisher has recovered', () => broker.publisher.available);
    await publish(broker, 'second try');
    const { stored } = await drain(broker, EVENTS);
    await expect.poll(() => firstArrivals(stored)).toEqual(['second try']);
  });
});

describe('draining', () => {
  it('goes on after its queue is deleted', async () => {
    const broker = await connectBroker();
    const { stored } = await drain(broker, EVENTS);
    await deleteQueue();
    await until('a publish is confirmed', () =>
      publish(broker, 'after').then(
        () => true,
        () => false,
      ),
    );
    await expect.poll(() => firstArrivals(stored)).toEqual(['after']);
  });

  it('lets nothing overtake a batch that its store refuses', async () => {
    const broker = await connectBroker();
    const refused = new Set([0, 70, 140]);
    const { stored } = await drain(broker, EVENTS, (parcels) => {
      if (parcels.some(({ body }) => refused.delete(body))) throw new UnavailableError('Postgres is away');
    });
    await Promise.all(range(200).map((body) => publish(broker, body)));
    await until('the last is stored', () => stored.length >= 200);
    expect(stored.map(({ body }) => body)).toEqual(range(200));
    expect(refused.size).toBe(0);
  });

  it('acknowledges what it has stored as it stops', async () => {
    const broker = await connectBroker();
    const { stored, stop } = await drain(broker, EVENTS);
    await publish(broker, 'before');
    await until('it is stored', () => stored.length === 1);
    await stop();

    await publish(broker, 'after');
    await drain(broker, EVENTS, undefined, stored);
    await until('the next is stored', () => stored.at(-1).body === 'after');
    expect(stored.map(({ body }) => body)).toEqual(['before', 'after']);
  });

  it('hands what it could not store to the next replica, in order', async () => {
    const [first, second] = await Promise.all([connectBroker(), connectBroker()]);
    const stored = [];
    let refusals = 0;
    const refuseAllButTen = (parcels) => {
      if (parcels.every(({ body }) => body < 10)) return;
      refusals += 1;
      throw new UnavailableError('Postgres is away');
    };
    const failing = await drain(first, EVENTS, refuseAllButTen, stored);
    await publish(first, ...range(10));
    await until('ten are stored', () => stored.length === 10);
    await Promise.all(range(100, 10).map((body) => publish(first, body)));
    await until('a batch is refused', () => refusals > 0);

    await drain(second, EVENTS, undefined, stored);
    await failing.stop();
    await until('all are stored', () => stored.length >= 110);
    expect(stored.map(({ body }) => body)).toEqual(range(110));
  });
});

describe('a process with another number of shards', () => {
  it('neither publishes nor consumes, and names the setting', async () => {
    const stdout = vi.spyOn(process.stdout, 'write').mockReturnValue(true);
    onTestFinished(() => stdout.mockRestore());
    setLogLevel('warn');
    const broker = openBroker(SHARDS - 1);
    const consumers = broker.drain(EVENTS, async () => undefined);

    const refusals = () => stdout.mock.calls.join('').split(`RELEVO_SHARDS is ${SHARDS - 1}, but`).length - 1;
    await expect.poll(refusals).toBe(consumers.length + 1);
    expect(consumers.filter(({ consuming }) => consuming)).toEqual([]);
    await expect(publish(broker, 'misrouted')).rejects.toThrow(UnavailableError);
  });
});
