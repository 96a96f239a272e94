import type { Environment } from '../processes/run.js';
import { cachedDirectories } from './cache.js';
import { versionOf } from './installed.js';
import { compareVersions } from './program.js';
import { findExecutables, installationDirectories } from './search-path.js';

export type PostgresTool = 'pg_dump' | 'pg_restore' | 'psql';

/**
 * The path of a copy, installed or cached. One of the server's own major version is best: an older pg_dump refuses
 * the server, and a newer pg_restore sends it settings that it lacks. Failing that, the newest.
 */
export async function findPostgresTool(
  name: PostgresTool,
  env: Environment = process.env,
  serverMajor?: number,
): Promise<string> {
  const paths = findExecutables([name], [...installationDirectories(env), ...cachedDirectories(env)]);
  const copies = await Promise.all(
    paths.map(async (path) => ({ path, version: await versionOf(path, env) })),
  );
  const newestFirst = copies
    .flatMap(({ path, version }) => (version === undefined ? [] : { path, version }))
    .sort((left, right) => compareVersions(right.version, left.version));
  const best =
    newestFirst.find(({ version }) => Number.parseInt(version, 10) === serverMajor) ?? newestFirst[0];
  if (best) return best.path;
  throw new Error(`${name} was not found. Install postgresql-client with apt-get, or libpq with Homebrew.`);
}
