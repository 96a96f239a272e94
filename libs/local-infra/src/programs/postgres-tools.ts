import type { Environment } from '../processes/run.js';
import { cachedDirectories } from './cache.js';
import { versionOf } from './installed.js';
import { compareVersions } from './program.js';
import { findExecutables, installationDirectories } from './search-path.js';

export type PostgresTool = 'pg_dump' | 'pg_restore' | 'psql';

/** The path of the newest copy, installed or cached, because pg_dump refuses a server newer than itself. */
export async function findPostgresTool(name: PostgresTool, env: Environment = process.env): Promise<string> {
  const paths = findExecutables([name], [...installationDirectories(env), ...cachedDirectories(env)]);
  const copies = await Promise.all(
    paths.map(async (path) => ({ path, version: await versionOf(path, env) })),
  );
  const [newest] = copies
    .flatMap(({ path, version }) => (version === undefined ? [] : { path, version }))
    .sort((left, right) => compareVersions(right.version, left.version));
  if (newest) return newest.path;
  throw new Error(`${name} was not found. Install postgresql-client with apt-get, or libpq with Homebrew.`);
}
