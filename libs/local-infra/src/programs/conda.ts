import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readIfPresent } from '../files.js';
import type { Environment } from '../processes/run.js';
import { cacheDirectory, cachedDirectories, createCache, SYSTEM_CACHE } from './cache.js';
import { findConda, giveUpOn, installOnce } from './conda-installer.js';
import { findIn } from './installed.js';
import {
  exactSeries,
  oldestVersion,
  tooNewVersion,
  type NativeProgram,
  type Need,
  type Programs,
  type Search,
  type ServerName,
  type Source,
} from './program.js';

const PACKAGES: Record<ServerName, string> = {
  rabbitmq: 'rabbitmq-server',
  postgres: 'postgresql',
  redis: 'valkey-server',
};

export const findWithConda: Source = async (needs, search) => {
  const conda = findConda(search.env);
  const programs: Programs = {};
  for (const need of needs) {
    programs[need.server] = await findCached(need, search);
    if (programs[need.server] || conda === undefined) continue;
    programs[need.server] = await install(conda, need, search).catch((error: unknown) =>
      giveUpOn(PACKAGES[need.server], error, search),
    );
  }
  return programs;
};

function findCached(need: Need, search: Search): Promise<NativeProgram | undefined> {
  return findIn(cachedDirectories(search.env), need, search);
}

async function install(conda: string, need: Need, search: Search): Promise<NativeProgram | undefined> {
  const cache = await chooseCache(need, search.env);
  const name = PACKAGES[need.server];
  const specification = name + versionsFor(need);
  const prefix = join(cache, 'programs', need.dataSeries ? `${name}-${need.dataSeries}` : name);
  const mend =
    need.server === 'rabbitmq' ? () => quotePathsInScripts(join(prefix, 'lib/rabbitmq/sbin')) : undefined;
  return installOnce(
    conda,
    { name, specification, cache, prefix, mend },
    () => findCached(need, search),
    search,
  );
}

function versionsFor(need: Need): string {
  const [exact, tooNew] = [exactSeries(need), tooNewVersion(need)];
  return exact === undefined ? `>=${oldestVersion(need)}${tooNew ? `,<${tooNew}` : ''}` : `=${exact}`;
}

/** RabbitMQ's scripts leave their own location unquoted in two places, which fails in a cache with spaces. */
function quotePathsInScripts(directory: string): void {
  for (const script of ['rabbitmq-env', 'rabbitmq-defaults'].map((name) => join(directory, name))) {
    const text = readIfPresent(script);
    if (text === undefined) continue;
    // The file may be a hard link into conda's package cache, which must stay as it is.
    rmSync(script);
    writeFileSync(script, text.replace(/^(\. |SYS_PREFIX=)([/$][^"\n]*)$/gm, '$1"$2"'), { mode: 0o755 });
  }
}

async function chooseCache(need: Need, env: Environment): Promise<string> {
  const usual = cacheDirectory(env);
  createCache(usual);
  if (!need.canReach || (await need.canReach(join(usual, 'programs')))) return usual;
  createCache(SYSTEM_CACHE);
  return SYSTEM_CACHE;
}
