import { realpathSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { listDirectory } from '../files.js';
import { tryRun, type Environment } from '../processes/run.js';
import {
  satisfies,
  TITLES,
  type NativeProgram,
  type Need,
  type Programs,
  type Search,
  type ServerName,
  type Source,
} from './program.js';
import { findExecutables, installationDirectories } from './search-path.js';

const EXECUTABLES: Record<ServerName, string[]> = {
  rabbitmq: ['rabbitmq-server'],
  postgres: ['postgres'],
  redis: ['valkey-server', 'redis-server'],
};

export const findInstalled: Source = async (needs, search) => {
  const directories = installationDirectories(search.env);
  const programs: Programs = {};
  for (const need of needs) programs[need.server] = await findIn(directories, need, search);
  return programs;
};

/** The first program in the directories that meets the need. */
export async function findIn(
  directories: string[],
  need: Need,
  search: Search,
): Promise<NativeProgram | undefined> {
  // RabbitMQ and Postgres have their other files near the real one. Redis acts by the name of its link.
  const paths = findExecutables(EXECUTABLES[need.server], directories).map((path) =>
    need.server === 'redis' ? path : realpathSync(path),
  );
  for (const path of new Set(paths)) {
    const program = await inspect(need.server, path, directories, search.env);
    if (!program) continue;
    if (!satisfies(need, program.version)) search.note(`${path} is version ${program.version}`);
    else if (need.canReach && !(await need.canReach(path))) search.note(`only root can run ${path}`);
    else return program;
  }
  return undefined;
}

export async function versionOf(path: string, env: Environment): Promise<string | undefined> {
  const output = await tryRun(path, ['--version'], { env, cwd: '/' });
  return output?.match(/(?:\) |v=)(\d+(?:\.\d+)*)/)?.[1];
}

async function inspect(
  server: ServerName,
  path: string,
  directories: string[],
  env: Environment,
): Promise<NativeProgram | undefined> {
  if (server === 'rabbitmq') return inspectRabbitmq(path, directories);
  if (server === 'postgres' && findExecutables(['initdb'], [dirname(path)]).length === 0) return undefined;
  const version = await versionOf(path, env);
  if (version === undefined) return undefined;
  const title = basename(path) === 'valkey-server' ? 'Valkey' : TITLES[server];
  return { kind: 'native', title, version, path, helperDirectories: [] };
}

/**
 * Packages put wrappers on the PATH that switch user (Debian) or directory (conda-forge). The real script is
 * the one beside the `plugins` folder, whose names also give the version without booting Erlang.
 */
function inspectRabbitmq(path: string, directories: string[]): NativeProgram | undefined {
  const prefix = dirname(dirname(path));
  const [erl] = findExecutables(['erl'], [dirname(path), ...directories]);
  if (erl === undefined) return undefined;
  const helperDirectories = [dirname(erl), dirname(realpathSync(erl))];
  if (findExecutables(['epmd'], helperDirectories).length === 0) return undefined;

  for (const home of [prefix, join(prefix, 'lib/rabbitmq'), join(prefix, 'libexec')]) {
    const [script] = findExecutables(['rabbitmq-server'], [join(home, 'sbin')]);
    const version = listDirectory(join(home, 'plugins'))
      .map((name) => /^rabbit_common-(\d+(?:\.\d+)*)/.exec(name)?.[1])
      .find((found) => found !== undefined);
    if (script && version)
      return { kind: 'native', title: 'RabbitMQ', version, path: script, helperDirectories };
  }
  return undefined;
}
