import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import type { TestProject } from 'vitest/node';
import type { InfrastructureUrls } from '#local-infra';
import { finishAll } from '../../libs/concurrency/src/finish-all.js';
import { range } from './bots.js';
import { asOwner, createDatabase, query } from './clean-slate.js';
import { LINGUISTIC_COLLATION, makeDemanding } from './demanding-servers.js';
import { installServers, startOwnInfrastructure } from './own-infrastructure.js';
import { RELEVO_BIN } from './service-process.js';
import type { WorkerServers } from './worker-servers.js';

/** No test cuts the power to these servers, and the databases of files that have ended need no upkeep. */
async function spareUpkeep({ database }: InfrastructureUrls) {
  for (const setting of ['fsync', 'full_page_writes', 'autovacuum'])
    await query(database, `ALTER SYSTEM SET ${setting} = off`);
  await query(database, 'SELECT pg_reload_conf()');
}

async function prepare(urls: InfrastructureUrls): Promise<WorkerServers> {
  await spareUpkeep(urls);
  const DATABASE_URL = asOwner(await createDatabase(urls.database, LINGUISTIC_COLLATION));
  const env = await makeDemanding(urls);
  await promisify(execFile)(process.execPath, [RELEVO_BIN, 'migrate'], { env: { DATABASE_URL } });
  return { urls, env, template: new URL(DATABASE_URL).pathname.slice(1) };
}

/** Starts three servers for each worker, once for all the projects that need them. */
export default async function setUp({ vitest }: TestProject) {
  const root = vitest.getRootProject();
  if ('workerServers' in root.getProvidedContext()) return undefined;

  const { maxWorkers, watch } = vitest.config;
  const count = watch ? maxWorkers : Math.min(maxWorkers, vitest.state.getPaths().length);
  const started: Awaited<ReturnType<typeof startOwnInfrastructure>>[] = [];
  const stopAll = () => Promise.all(started.map(({ stop }) => stop()));
  try {
    await installServers();
    await finishAll(range(count).map(async () => started.push(await startOwnInfrastructure())));
    root.provide('workerServers', await Promise.all(started.map(({ urls }) => prepare(urls))));
    return stopAll;
  } catch (error) {
    await stopAll();
    throw error;
  }
}
