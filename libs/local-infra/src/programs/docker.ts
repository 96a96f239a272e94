import { messageOf } from '#concurrency';
import type { DockerClient } from '../processes/container.js';
import { run, tryRun } from '../processes/run.js';
import { withProgress } from '../waiting.js';
import { type ContainerProgram, type Need, type Programs, type Search, type Source } from './program.js';
import { findOnPath } from './search-path.js';

const IMAGES = {
  rabbitmq: { title: 'RabbitMQ', repository: 'rabbitmq', series: '4.2' },
  postgres: { title: 'Postgres', repository: 'postgres', series: '18' },
  redis: { title: 'Valkey', repository: 'valkey/valkey', series: '9' },
};
const ENGINE_TIMEOUT_MS = 10_000;
const PULL_TIMEOUT_MS = 30 * 60_000;

export const findWithDocker: Source = async (needs, search) => {
  const docker = await findEngine(search);
  const programs: Programs = {};
  if (!docker) return programs;
  for (const need of needs) {
    const program = programFor(need, docker);
    try {
      await pullIfMissing(program, search);
      programs[need.server] = program;
    } catch (error) {
      search.signal?.throwIfAborted();
      search.progress(messageOf(error));
      search.note(`Docker could not pull ${program.image}`);
    }
  }
  return programs;
};

export async function findEngine(search: Search): Promise<DockerClient | undefined> {
  const { env, signal } = search;
  const path = findOnPath('docker', env);
  if (path === undefined) return undefined;
  const format = '{{.ServerVersion}} {{.SecurityOptions}}';
  const answer = await tryRun(path, ['info', '--format', format], {
    env,
    signal,
    timeout: ENGINE_TIMEOUT_MS,
  });
  // Some clients exit with 0 and an empty version when no engine is there.
  if (answer === undefined || !/^\w/.test(answer)) {
    search.note('no Docker engine answers');
    return undefined;
  }
  // Its containers would hand the data to a user whom this one can neither become nor clean up after.
  if (answer.includes('rootless')) {
    search.note('the Docker engine is rootless');
    return undefined;
  }
  const uid = process.getuid?.() ?? 0;
  return { path, env, user: uid === 0 ? undefined : `${uid}:${process.getgid?.()}` };
}

function programFor({ server, dataSeries }: Need, docker: DockerClient): ContainerProgram {
  const { title, repository, series } = IMAGES[server];
  const version = dataSeries ?? series;
  return { kind: 'container', title, version, image: `${repository}:${version}`, docker };
}

export async function pullIfMissing(
  { image, docker }: Pick<ContainerProgram, 'image' | 'docker'>,
  { env, signal, progress }: Search,
): Promise<void> {
  if ((await tryRun(docker.path, ['image', 'inspect', image], { env, signal })) !== undefined) return;
  await withProgress(progress, `Pulling the Docker image ${image}, once`, () =>
    run(docker.path, ['pull', '--quiet', image], { env, signal, timeout: PULL_TIMEOUT_MS }),
  );
}
