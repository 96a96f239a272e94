import type { InfrastructureUrls } from '#local-infra';
import { withRedis } from '../../test/support/clean-slate.js';
import { type Flood, flood } from '../driver.js';
import { memoryMb } from '../measure.js';
import { report, reportFloods } from '../report.js';
import { withBaseline, withRelevo } from '../subjects.js';

export const MESSAGES = 30_000;
export const ROUNDS = 3;

/** Relevo and the baseline, taking turns on the same servers. */
export async function throughput(urls: InfrastructureUrls) {
  const setFsync = (policy: string) =>
    withRedis(urls.redis, (redis) => redis.config('SET', 'appendfsync', policy));
  await withRelevo(urls, {}, (relevo) =>
    withBaseline(urls, 'server.js', async (baseline) => {
      const floods = { relevo: [] as Flood[], baseline: [] as Flood[] };
      for (let round = 0; round < ROUNDS; round += 1) {
        floods.relevo.push(await flood(relevo, MESSAGES));
        // The baseline's only copy of a message is in Redis. Relevo keeps nothing there that it needs.
        await setFsync('always');
        floods.baseline.push(await flood(baseline, MESSAGES));
        await setFsync('everysec');
      }
      const ratio = reportFloods('Relevo', floods.relevo) / reportFloods('Baseline', floods.baseline);
      report('Relevo against the baseline', `${ratio.toFixed(2)}×`);
      report('Peak resident memory of serve all', `${memoryMb(relevo.pids[0], 'VmHWM')} MB`);
    }),
  );
  const ceiling = await withBaseline(urls, 'ceiling.js', (echo) => flood(echo, MESSAGES));
  reportFloods('An echo that stores nothing', [ceiling]);
}
