import type { InfrastructureUrls } from '#local-infra';
import { type Flood, flood } from '../driver.js';
import { memoryMb } from '../measure.js';
import { report, reportFloods } from '../report.js';
import { setRedisDurable, withBaseline, withRelevo } from '../subjects.js';

export const MESSAGES = 30_000;
export const ROUNDS = 3;

/** Relevo and the baseline, taking turns on the same servers. */
export async function throughput(urls: InfrastructureUrls) {
  await withRelevo(urls, {}, (relevo) =>
    withBaseline(urls, 'server.js', async (baseline) => {
      const floods = { relevo: [] as Flood[], baseline: [] as Flood[] };
      for (let round = 0; round < ROUNDS; round += 1) {
        floods.relevo.push(await flood(relevo, MESSAGES));
        // Or Postgres would vacuum and write out Relevo's tables on the baseline's time.
        await relevo.installation.sql('VACUUM ANALYZE');
        await relevo.installation.sql('CHECKPOINT');
        await setRedisDurable(urls, true);
        floods.baseline.push(await flood(baseline, MESSAGES));
        await setRedisDurable(urls, false);
      }
      const ratio = reportFloods('Relevo', floods.relevo) / reportFloods('Baseline', floods.baseline);
      report('Relevo against the baseline', `${ratio.toFixed(2)}×`);
      report('Peak resident memory of serve all', `${memoryMb(relevo.pids[0], 'VmHWM')} MB`);
    }),
  );
  const ceiling = await withBaseline(urls, 'ceiling.js', (echo) => flood(echo, MESSAGES));
  reportFloods('An echo that stores nothing', [ceiling]);
}
