import { messageOf } from '#concurrency';
import { run, tryRun } from '../processes/run.js';
import { withProgress } from '../waiting.js';
import { askYesOrNo, hasTerminal } from './consent.js';
import { findInstalled } from './installed.js';
import { exactSeries, satisfies, seriesOf, TITLES, type Need, type Search, type Source } from './program.js';
import { findOnPath } from './search-path.js';

const APT_TIMEOUT_MS = 30 * 60_000;

interface Package {
  name: string;
  /** Commands that stop the system service that the package starts, and keep it from starting at boot. */
  switchOff: string[][];
}

type RunAsRoot = (command: string[]) => Promise<string>;

export const installWithApt: Source = async (needs, search) => {
  if (findOnPath('apt-get', search.env) === undefined) return {};
  const asRoot = await obtainRoot(needs, search);
  if (!asRoot) return {};
  try {
    await withProgress(search.progress, 'Updating the package lists', () =>
      asRoot(['apt-get', 'update', '--quiet']),
    );
    const packages: Package[] = [];
    for (const need of needs) packages.push(...(await packagesFor(need, search)));
    search.signal?.throwIfAborted();
    if (packages.length > 0) await install(packages, asRoot, search);
  } catch (error) {
    search.signal?.throwIfAborted();
    search.progress(messageOf(error));
    search.note('apt-get failed');
  }
  return findInstalled(needs, search);
};

/** Root with no terminal is a container or a CI job, where there is no one to ask. */
async function obtainRoot(needs: Need[], search: Search): Promise<RunAsRoot | undefined> {
  const isRoot = process.getuid?.() === 0;
  if (!isRoot && (!hasTerminal() || findOnPath('sudo', search.env) === undefined)) {
    search.note('apt-get needs root, or sudo and a terminal');
    return undefined;
  }
  const titles = needs.map(({ server }) => TITLES[server]).join(', ');
  const question = `Install ${titles} with ${isRoot ? '' : 'sudo '}apt-get?`;
  if (hasTerminal() && !(await askYesOrNo(question, search.signal))) return undefined;

  // No abort signal: an interrupted dpkg leaves the system's packages half configured.
  const options = { env: { ...search.env, DEBIAN_FRONTEND: 'noninteractive' }, timeout: APT_TIMEOUT_MS };
  return isRoot
    ? ([program = '', ...args]) => run(program, args, options)
    : // sudo needs our terminal to ask for the password.
      (command) =>
        run('sudo', ['env', 'DEBIAN_FRONTEND=noninteractive', ...command], { ...options, detached: false });
}

async function packagesFor(need: Need, search: Search): Promise<Package[]> {
  const exact = exactSeries(need);
  const wanted = {
    rabbitmq: 'rabbitmq-server',
    redis: 'redis-server',
    postgres: exact ? `postgresql-${exact}` : 'postgresql',
  }[need.server];
  const { candidate } = await policyOf(wanted, search);
  if (candidate === undefined || !satisfies(need, candidate)) {
    search.note(
      candidate === undefined ? `apt-get has no ${wanted}` : `apt-get has only ${wanted} ${candidate}`,
    );
    return [];
  }
  const major = seriesOf(need.server, candidate);
  const name = need.server === 'postgres' ? `postgresql-${major}` : wanted;
  // A package that is already there is the user's own: neither upgrade it nor touch its service.
  if ((await policyOf(name, search)).isInstalled) return [];

  if (need.server === 'postgres') {
    // By cluster, because the `postgresql` service also covers other versions that the user may run.
    const manualStart = ['sed', '-i', 's/^auto/manual/', `/etc/postgresql/${major}/main/start.conf`];
    return [{ name, switchOff: [['pg_ctlcluster', major, 'main', 'stop'], manualStart] }];
  }
  const switchOff = switchOffService(name);
  if (need.server === 'rabbitmq' && !(await policyOf('erlang-base', search)).isInstalled) {
    switchOff.push(['systemctl', 'disable', '--now', 'epmd.socket', 'epmd.service'], ['epmd', '-kill']);
  }
  return [{ name, switchOff }];
}

function switchOffService(name: string): string[][] {
  return [
    ['systemctl', 'disable', '--now', name],
    ['service', name, 'stop'],
    ['update-rc.d', name, 'disable'],
  ];
}

async function policyOf(
  name: string,
  { env }: Search,
): Promise<{ isInstalled: boolean; candidate: string | undefined }> {
  const policy = (await tryRun('apt-cache', ['policy', name], { env: { ...env, LC_ALL: 'C' } })) ?? '';
  return {
    isInstalled: /Installed: \d/.test(policy),
    candidate: /Candidate: (?:\d+:)?(\d+(?:\.\d+)*)/.exec(policy)?.[1],
  };
}

async function install(packages: Package[], asRoot: RunAsRoot, { progress }: Search): Promise<void> {
  const names = packages.map(({ name }) => name);
  try {
    await withProgress(progress, `Installing ${names.join(', ')} with apt-get`, () =>
      asRoot(['apt-get', 'install', '--yes', '--quiet', '--no-install-recommends', ...names]),
    );
  } finally {
    // Which of the commands apply depends on the init system, so some are bound to fail.
    for (const command of packages.flatMap(({ switchOff }) => switchOff))
      await asRoot(command).catch(() => {});
  }
}
