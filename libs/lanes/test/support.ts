import { randomUUID } from 'node:crypto';
import { beforeAll, onTestFinished } from 'vitest';
import { deriveId } from '#contracts';
import { Database, effectWriter, migrateSchemas, sqlMigration, statement } from '#database';
import { endingsMigration, jobOf, lanesMigration, meteringMigration } from '#lanes';
import { Outbox, outboxMigration } from '#outbox';
import { setLogLevel } from '#telemetry';
import { asOwner, createDatabase, SHARDS } from '../../../test/support/clean-slate.js';
import { latch as plainLatch } from '../../../test/support/latch.js';
import { workerServers } from '../../../test/support/worker-servers.js';
import { LaneIntake } from '../src/lane-intake.js';
import { LaneStore } from '../src/lane-store.js';
import { LaneWorker } from '../src/lane-worker.js';

export const HOUR_MS = 3_600_000;
export const LINE = { gate: 'handler', tenantId: 'acme', bulk: false };

/** The outbox is never started, so its rows stay to be read. */
const NO_BROKER = { shardOf: () => 0, publisher: { onAvailable: () => undefined } };

export const range = (length) => Array.from({ length }, (_, index) => index);

/** A job's label is its body, the source of its id, and what its effect writes. */
export function parcelOf(lane, label, replay = 0) {
  return { version: 1, id: deriveId(label), replay, lane: deriveId(lane), tenant_id: 'acme', body: label };
}

export function newJob(lane, label, { replay = 0, ...line } = {}) {
  const parcel = parcelOf(lane, label, replay);
  return jobOf(parcel, JSON.stringify(parcel), { ...LINE, ...line });
}

export const labelOf = (claimed) => JSON.parse(claimed.parcel).body;

/** For the schema of the running test. */
let writeLabel;

/** The outcome of a job that writes its label as an effect and ships it too. */
export function finished({ parcel }, label = parcel.body) {
  const shipments = [{ exchange: 'relevo.outbound', parcel: { ...parcel, body: label } }];
  return {
    kind: 'finished',
    ending: { version: 1, status: 'done' },
    effects: [writeLabel({ label })],
    shipments,
  };
}

/** Opened after the test at the latest, since a worker cannot stop while a job waits on it. */
export function latch() {
  const gate = plainLatch();
  onTestFinished(gate.open);
  return gate;
}

let url;

beforeAll(async () => {
  setLogLevel('error');
  url = asOwner(await createDatabase(workerServers().urls.database));
});

/** Empty lanes in a schema of their own, for the running test. */
export async function createLanes({ leaseMs = HOUR_MS, connectionsMax = 8 } = {}) {
  const schema = `lanes_${randomUUID().slice(0, 8)}`;
  const effectsTable = sqlMigration(
    'Effects1798156900000',
    `CREATE TABLE ${schema}.written (position serial, label text NOT NULL)`,
  );
  await migrateSchemas(url, [
    {
      schema,
      migrations: [
        outboxMigration(schema),
        lanesMigration(schema),
        endingsMigration(schema),
        meteringMigration(schema),
        effectsTable,
      ],
    },
  ]);
  const database = new Database({ url, connectionsMax });
  onTestFinished(() => database.close());

  const sql = (text) => database.run(statement(text));
  writeLabel = effectWriter({
    columns: 'label text',
    writes: [`INSERT INTO ${schema}.written (label) SELECT label FROM effects`],
  });
  const storeOn = (connection) => new LaneStore(connection, schema, leaseMs);
  const store = storeOn(database);
  const outbox = new Outbox(database, NO_BROKER, schema);
  const workers = [];
  let batches = 0;

  async function shipped(exchange = 'relevo.outbound') {
    const rows = await sql(`SELECT exchange, parcel FROM ${schema}.outbox ORDER BY position`);
    return rows.filter((row) => row.exchange === exchange).map(({ parcel }) => JSON.parse(parcel).body);
  }

  return {
    schema,
    sql,
    database,
    store,
    storeOn,
    shipped,
    deadLetters: () => shipped('relevo.dead'),
    written: async () =>
      (await sql(`SELECT label FROM ${schema}.written ORDER BY position`)).map(({ label }) => label),
    intake: new LaneIntake('router', SHARDS, outbox, async (jobs) =>
      // The running workers take turns, as replicas do with shards.
      workers.length > 0
        ? workers[batches++ % workers.length].enqueue(jobs)
        : (await store.enqueue(jobs)).map(({ isNew }) => isNew),
    ),

    claim: async (wanted, line = {}) => (await store.claim([{ ...LINE, wanted, ...line }])).jobs,

    /** The settlement that finishes a claimed job. */
    finishing: (claimed, label = labelOf(claimed)) => {
      const { lane, fence, parcel } = claimed;
      const { effects, shipments } = finished({ parcel: JSON.parse(parcel) }, label);
      const rows = shipments.map((shipment) => outbox.rowOf(shipment));
      return { lane, fence, finished: true, delayMs: 0, effects, outbox: rows };
    },

    /** Brings every wait and lease an hour nearer to its end, and lets the survey find those that have run out. */
    passAnHour: async () => {
      await sql(`UPDATE ${schema}.lanes SET due_at = due_at - interval '1 hour'`);
      await store.survey();
    },

    jobCount: async () =>
      (await sql(`SELECT coalesce(sum(jobs), 0)::int AS jobs FROM ${schema}.count_jobs()`))[0].jobs,

    startWorker: (run, { admit = () => ({ room: Infinity }), termsOf, through = store, ...options } = {}) => {
      const settings = { stage: 'router', exchange: 'relevo.events', workers: 16, drainMs: 200, ...options };
      const worker = new LaneWorker(
        through,
        outbox,
        { admit, termsOf, run: async (job) => run(job) },
        settings,
      );
      workers.push(worker);
      onTestFinished(() => worker.stop());
      worker.start();
      return worker;
    },
  };
}
