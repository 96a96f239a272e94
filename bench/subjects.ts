import { execFileSync, spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { findFreePort, type InfrastructureUrls } from '#local-infra';
import type { Channel } from '../apps/simulator/src/index.js';
import { credentialsOf, ECHO, NO_LIMITS, range } from '../test/support/bots.js';
import { createDatabase, withRedis } from '../test/support/clean-slate.js';
import { Installation, ONE_PROCESS } from '../test/support/installation.js';
import { until } from '../test/support/until.js';
import { type DrivenBot, flood, IN_FLIGHT, type Subject } from './driver.js';
import { LightTelegram } from './light-telegram.js';

const TENANTS = 10;

/** V8 goes on compiling for about this long, since much of the code runs only once a batch. */
const WARM_UP_MESSAGES = 45_000;

/** The young generation that `relevo serve` gives itself. */
const BASELINE_FLAGS = ['--max-semi-space-size=64'];

const BASELINE_DIRECTORY = join(import.meta.dirname, 'baseline');

/** A cold, busy server takes longer than Discord's 3 s to accept so many new connections at once. */
const SIMULATED_BOT = {
  limits: false,
  statuses: false,
  maxConnections: IN_FLIGHT,
  answerDeadlineMs: 60_000,
} as const;

/** The driver counts replies as they come, so the simulator need keep none. */
const SIMULATOR = { recordMax: 1 };

export interface Shape {
  layout?: string[][];
  /** Has the simulator play this platform, in place of the light Telegram. */
  simulated?: Channel;
  tenants?: number;
  action?: 'reply' | 'http';
  env?: Record<string, string>;
}

export type Relevo = Subject & {
  installation: Installation;
  addBots: (count: number, routes: object[]) => Promise<DrivenBot[]>;
};

/** The baseline's only copy of a message is in Redis. Relevo keeps nothing there that it needs. */
export function setRedisDurable(urls: InfrastructureUrls, isDurable: boolean) {
  return withRedis(urls.redis, async (redis) => {
    await redis.config('SET', 'appendfsync', 'always', 'appendonly', isDurable ? 'yes' : 'no');
    await until(
      'the log is written',
      async () => !/aof_rewrite_(in_progress|scheduled):1/.test(await redis.info()),
    );
  });
}

/** Runs `work` on Relevo with its production defaults, warmed up, and stops it afterwards. */
export async function withRelevo<Result>(
  urls: InfrastructureUrls,
  shape: Shape,
  work: (relevo: Relevo) => Promise<Result>,
) {
  const { layout = ONE_PROCESS, simulated, tenants = TENANTS, action = 'reply', env } = shape;
  const telegram = await LightTelegram.start();
  const installation = await Installation.start(
    urls,
    layout,
    simulated ? env : { ...env, TELEGRAM_API_ROOT: telegram.root },
    { simulator: SIMULATOR, logsToFile: true },
  );
  telegram.port = installation.hosting('ingest-telegram')[0].port;

  /** Each has a tenant of its own. */
  async function addBots(count: number, routes: object[]) {
    const bots = range(count).map(() =>
      simulated ? installation.simulate(simulated, SIMULATED_BOT) : telegram.addBot(),
    );
    await installation.apply({
      tenants: bots.map(({ name }) => ({ id: name, routes })),
      bots: bots.map((bot) => ({ ...credentialsOf(bot), tenant: bot.name, limits: NO_LIMITS })),
    });
    return bots;
  }

  try {
    const handler = await installation.handler(({ text }) => ({ replies: [{ text: `echo ${text}` }] }), {
      keepCalls: false,
    });
    const bots = await addBots(tenants, [action === 'http' ? { http: handler.action } : ECHO]);
    const relevo = {
      installation,
      addBots,
      bots,
      pids: installation.processes.map(({ child }) => child!.pid!),
    };
    await flood(relevo, WARM_UP_MESSAGES);
    return await work(relevo);
  } finally {
    await installation.stop();
    telegram.stop();
  }
}

/** Runs `work` on one of the programs in `baseline/`, warmed up. */
export async function withBaseline<Result>(
  urls: InfrastructureUrls,
  program: 'server.js' | 'ceiling.js',
  work: (baseline: Subject) => Promise<Result>,
) {
  if (!existsSync(join(BASELINE_DIRECTORY, 'node_modules'))) {
    execFileSync('npm', ['ci', '--loglevel=error'], { cwd: BASELINE_DIRECTORY, stdio: 'inherit' });
  }
  const telegram = await LightTelegram.start();
  const port = (telegram.port = await findFreePort());
  const url = `http://127.0.0.1:${port}`;
  const bots = range(TENANTS).map(() => telegram.addBot());
  const env = {
    PORT: `${port}`,
    REDIS_URL: urls.redis,
    DATABASE_URL: await createDatabase(urls.database),
    TELEGRAM_API_ROOT: telegram.root,
    BOTS: JSON.stringify(bots.map(credentialsOf)),
  };
  const child = spawn(process.execPath, [...BASELINE_FLAGS, program], {
    cwd: BASELINE_DIRECTORY,
    env,
    stdio: 'inherit',
  });
  const kill = () => child.kill('SIGKILL');
  process.once('exit', kill);
  try {
    await until('the baseline listens', () => fetch(url).catch(() => undefined));
    const baseline = { bots, pids: [child.pid!] };
    await flood(baseline, WARM_UP_MESSAGES);
    return await work(baseline);
  } finally {
    kill();
    telegram.stop();
  }
}
