import pg from 'pg';
import type { InfrastructureUrls } from '#local-infra';
import { range } from '../../test/support/bots.js';
import { until } from '../../test/support/until.js';
import { median } from '../measure.js';
import { percent, report, whole } from '../report.js';
import { type Relevo, withRelevo } from '../subjects.js';
import { ROUNDS } from './throughput.js';

const JOBS_PER_LANE = 10;

/** A long backlog is timed for longer, so that vacuums and counts get their true share. */
const TIMED = { from: 1000, toMax: 30_000, leftOver: 1000 };

/** Echo events as ingest would make them: for each of $1 chats, those from place $3 to place $4 in its lane. */
const JOBS = `
  WITH chat AS (
    SELECT md5(n::text)::uuid AS lane, ($2::text[])[n % cardinality($2) + 1] AS tenant, n::text AS id FROM generate_series(1, $1::int) n
  ), event AS MATERIALIZED (
    SELECT chat.*, gen_random_uuid() AS event_id FROM generate_series($3::int, $4::int) place, chat
  )
  SELECT lane, event_id, false, tenant || '/#0', tenant, json_build_object(
    'version', 1, 'id', event_id, 'replay', 0, 'lane', lane, 'tenant_id', tenant, 'body', json_build_object(
      'version', 1, 'id', event_id, 'tenant_id', tenant, 'bot_id', tenant, 'channel', 'telegram', 'conversation_id', lane,
      'trace_id', md5(id), 'received_at', '2026-01-01T00:00:00.000Z', 'type', 'message', 'platform_type', 'message',
      'chat', json_build_object('id', id, 'kind', 'private'), 'user', json_build_object('id', id), 'text', 'waiting',
      'attachments', '[]'::json, 'raw', json_build_object('padding', repeat('x', 200))))::text
  FROM event`;

const FILL_BEHIND = `INSERT INTO router.jobs (lane, id, bulk, gate, tenant_id, parcel) ${JOBS}`;
const FILL_HEADS = `INSERT INTO router.lanes (key, id, bulk, gate, tenant_id, parcel, due_at) SELECT *, now() FROM (${JOBS}) head`;

/** A vacuum passes over the rows that a running query, such as the service's count, cannot see yet. */
const IS_VACUUMED = `SELECT FROM pg_class WHERE oid = 'router.jobs'::regclass AND relallvisible >= relpages * 0.99`;

/** Each job that ends writes one reply. */
const DRAINED = "SELECT coalesce(pg_sequence_last_value('router.outbox_position_seq'), 0)::int AS jobs";

/**
 * Jobs a second. A job is half done when it has left the backlog and done when its reply has arrived, since the two
 * services share the cores and either may run ahead.
 */
async function timeDrain({ installation, bots }: Relevo, jobs: number, begin: () => Promise<unknown>) {
  const client = new pg.Client(installation.urls.database);
  await client.connect();
  try {
    const look = async () => {
      const drained = (await client.query(DRAINED)).rows[0].jobs;
      const replies = bots.reduce((sum, { sentCount }) => sum + sentCount, 0);
      return { done: (drained + replies) / 2, atMs: performance.now() };
    };
    const before = await look();
    const passing = (count: number) =>
      until(`${count} jobs are done`, () => look().then((now) => now.done - before.done >= count && now), {
        timeoutMs: 300_000,
        intervalMs: 50,
      });
    await begin();
    const from = await passing(TIMED.from);
    const to = await passing(Math.min(jobs - TIMED.leftOver, TIMED.toMax));
    return ((to.done - from.done) * 1000) / (to.atMs - from.atMs);
  } finally {
    await client.end();
  }
}

async function drainRate(relevo: Relevo, jobs: number) {
  const { installation, bots } = relevo;
  const chats = [jobs / JOBS_PER_LANE, bots.map(({ name }) => name)];
  await installation.sql(FILL_BEHIND, [...chats, 2, JOBS_PER_LANE]);
  // A real backlog builds up over minutes, in which Postgres does these by itself.
  await until(
    'the backlog is vacuumed',
    async () => {
      await installation.sql('VACUUM ANALYZE router.jobs');
      return (await installation.sql(IS_VACUUMED)).length > 0;
    },
    { timeoutMs: 300_000 },
  );
  await installation.sql('CHECKPOINT');
  const rate = await timeDrain(relevo, jobs, () => installation.sql(FILL_HEADS, [...chats, 1, 1]));

  await installation.sql('TRUNCATE router.lanes, router.jobs');
  const inFlight = 'SELECT FROM router.outbox UNION ALL SELECT FROM outbound_sender.lanes LIMIT 1';
  await until('the rest has left', async () => (await installation.sql(inFlight)).length === 0, {
    timeoutMs: 300_000,
    intervalMs: 1000,
  });
  return rate;
}

export function backlog(urls: InfrastructureUrls) {
  return withRelevo(urls, {}, async (relevo) => {
    const rates = { few: [] as number[], many: [] as number[] };
    for (const _ of range(ROUNDS)) {
      rates.few.push(await drainRate(relevo, 10_000));
      rates.many.push(await drainRate(relevo, 1_000_000));
    }
    const show = (each: number[]) => `${whole(median(each))}/s  (${each.map(whole).join('; ')})`;
    report('Drain, 10,000 jobs in 1,000 lanes', show(rates.few));
    report('Drain, 1,000,000 jobs in 100,000 lanes', show(rates.many));
    report('The second against the first', percent(median(rates.many) / median(rates.few)));
  });
}
