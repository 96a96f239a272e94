import type { InfrastructureUrls } from '#local-infra';
import { range } from '../../test/support/bots.js';
import { until } from '../../test/support/until.js';
import { median } from '../measure.js';
import { percent, report, whole } from '../report.js';
import { type Relevo, withRelevo } from '../subjects.js';
import { ROUNDS } from './throughput.js';

const JOBS_PER_LANE = 10;
const TIMED = { from: 1000, to: 9000 };

/** Echo events as ingest would make them, written straight into lanes that are not yet due. */
const FILL = `
  WITH chat AS MATERIALIZED (
    SELECT gen_random_uuid() AS lane, ($2::text[])[n % cardinality($2) + 1] AS tenant, n::text AS id FROM generate_series(1, $1::int) n
  ), event AS (
    SELECT chat.*, place, gen_random_uuid() AS event_id FROM generate_series(1, ${JOBS_PER_LANE}) place, chat
  ), job AS MATERIALIZED (
    SELECT lane, place, tenant, json_build_object(
      'version', 1, 'id', event_id, 'replay', 0, 'lane', lane, 'tenant_id', tenant, 'body', json_build_object(
        'version', 1, 'id', event_id, 'tenant_id', tenant, 'bot_id', tenant, 'channel', 'telegram', 'conversation_id', lane,
        'trace_id', md5(id), 'received_at', '2026-01-01T00:00:00.000Z', 'type', 'message', 'platform_type', 'message',
        'chat', json_build_object('id', id, 'kind', 'private'), 'user', json_build_object('id', id), 'text', 'waiting',
        'attachments', '[]'::json, 'raw', json_build_object('padding', repeat('x', 200))))::text AS parcel
    FROM event
  ), heads AS (
    INSERT INTO router.lanes (key, due_at, bulk, gate, tenant_id, parcel)
    SELECT lane, now() + interval '1 day', false, tenant || '/#0', tenant, parcel FROM job WHERE place = 1
  )
  INSERT INTO router.jobs (lane, bulk, gate, tenant_id, parcel)
  SELECT lane, false, tenant || '/#0', tenant, parcel FROM job WHERE place > 1`;

/** Replies a second, over the same stretch of the drain whatever waits behind it. */
async function drainRate({ installation, bots }: Relevo, jobs: number) {
  await installation.sql(FILL, [jobs / JOBS_PER_LANE, bots.map(({ name }) => name)]);
  await installation.sql('CHECKPOINT');
  const arrivalsMs: number[] = [];
  const unsubscribes = bots.map((bot) => bot.onSent(({ arrivedAtMs }) => arrivalsMs.push(arrivedAtMs)));
  await installation.sql('UPDATE router.lanes SET due_at = now()');
  await until('enough has drained', () => arrivalsMs.length > TIMED.to, { timeoutMs: 300_000 });
  for (const unsubscribe of unsubscribes) unsubscribe();

  await installation.sql('TRUNCATE router.lanes, router.jobs');
  const inFlight = 'SELECT FROM router.outbox UNION ALL SELECT FROM outbound_sender.lanes LIMIT 1';
  await until('the rest has left', async () => (await installation.sql(inFlight)).length === 0, {
    timeoutMs: 300_000,
    intervalMs: 1000,
  });
  return ((TIMED.to - TIMED.from) * 1000) / (arrivalsMs[TIMED.to] - arrivalsMs[TIMED.from]);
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
