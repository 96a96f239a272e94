import { randomUUID } from 'node:crypto';
import pg from 'pg';
import { beforeAll, expect, it, onTestFinished } from 'vitest';
import { Database, migrateSchemas } from '#database';
import { Outbox, outboxMigration } from '#outbox';
import { setLogLevel } from '#telemetry';
import { createDatabase } from '../../../test/support/clean-slate.js';
import { workerServers } from '../../../test/support/worker-servers.js';
import { Spool } from '../src/spool.js';

const SCHEMA = 'ingest';
const ABSENT_BROKER = { publisher: { available: false, onAvailable: () => undefined } };

let url;

beforeAll(async () => {
  setLogLevel('error');
  url = await createDatabase(workerServers().urls.database);
  await migrateSchemas(url, [{ schema: SCHEMA, migrations: [outboxMigration(SCHEMA)] }]);
});

function startReplica() {
  const database = new Database({ url, connectionsMax: 2 });
  onTestFinished(() => database.close());
  return new Spool(database, new Outbox(database, ABSENT_BROKER, SCHEMA));
}

function newEvent() {
  const [id, lane] = [randomUUID(), randomUUID()];
  return { id, lane, shard: 0, exchange: 'relevo.events', tenantId: 'acme', parcel: '{}' };
}

function standStill(ms) {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);
}

it.each([1500, 3100])('does not take its own freeze of %i ms for an outage of Postgres', async (freezeMs) => {
  const event = newEvent();
  await startReplica().add([event]);

  const spool = startReplica();
  const lookup = spool.waitingAmong([event]);
  standStill(freezeMs);
  expect([...(await lookup)]).toEqual([event.lane]);
  expect([...(await spool.waitingAmong([event]))]).toEqual([event.lane]);
});

it('looks again as soon as it has written, though the last lookup hung', async () => {
  const [spool, event] = [startReplica(), newEvent()];
  const blocker = new pg.Client(url);
  onTestFinished(() => blocker.end());
  await blocker.connect();
  await blocker.query(`BEGIN; LOCK ${SCHEMA}.outbox`);
  expect([...(await spool.waitingAmong([event]))]).toEqual([]);
  await blocker.query('ROLLBACK');

  await spool.add([event]);
  expect([...(await spool.waitingAmong([event]))]).toEqual([event.lane]);
});
