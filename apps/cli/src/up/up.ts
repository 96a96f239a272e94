import { randomBytes } from 'node:crypto';
import { rmSync } from 'node:fs';
import { join, relative } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { aborted, stopSignal } from '#concurrency';
import { findFreePort, lockDirectory, startInfrastructure, writePrivateFile } from '#local-infra';
import { readSettings, settingsSchema } from '#settings';
import { Simulator } from '../../../simulator/src/index.js';
import { ApiClient } from '../api/api-client.js';
import { LOCAL_DIRECTORY, RUNNING_INSTANCE_FILE, type RunningInstance } from '../running-instance.js';
import { loadServices } from '../serve/services.js';
import { DEMO_FILE, runDemo } from './demo.js';
import { localSecrets } from './local-secrets.js';
import { connectRealBot, realTelegramBot } from './real-telegram-bot.js';

const READY_TIMEOUT_MS = 60_000;
/** For the servers' processes to be spawned, before loading modules takes over the event loop. */
const LAUNCH_MS = 200;
const SIMULATOR_RECORD_MAX = 1000;

/** What suits a laptop: handlers on loopback, a quiet terminal, and a quick Ctrl-C. */
const LOCAL_DEFAULTS = {
  LOG_LEVEL: 'warn',
  RELEVO_EGRESS_ALLOW: '127.0.0.0/8,::1',
  RELEVO_DRAIN_SECONDS: '5',
};

const localSettingsSchema = settingsSchema.partial({
  AMQP_URL: true,
  DATABASE_URL: true,
  REDIS_URL: true,
  RELEVO_MASTER_KEY: true,
});

type Undo = () => unknown;

async function portFor(name: string, preferred: number): Promise<string> {
  const port = await findFreePort(preferred || undefined);
  if (preferred && port !== preferred) console.log(`Port ${preferred} is busy, so ${name} uses ${port}.`);
  return String(port);
}

async function untilReady(url: string, signal: AbortSignal): Promise<void> {
  const deadlineMs = performance.now() + READY_TIMEOUT_MS;
  for (;;) {
    const response = await fetch(`${url}/readyz`, { signal });
    const report = await response.text();
    if (response.ok && report.includes('"rabbitmq":true')) return;
    if (performance.now() > deadlineMs) throw new Error(`the services did not become ready: ${report}`);
    await sleep(50, undefined, { signal });
  }
}

function howToGoOn(url: string, metricsPort: string): string {
  const demoFile = relative('.', DEMO_FILE);
  return `
Relevo is running at ${url}  (metrics on port ${metricsPort}; data and admin token in ${LOCAL_DIRECTORY}/)

In another terminal, in this folder:
  npx relevo chat                talk to the demo as a simulated user
  npx relevo apply -f FILE       put your own logic behind it; start from ${demoFile.startsWith('..') ? DEMO_FILE : demoFile}
  npx relevo dlq list            see what could not be delivered

To answer a real Telegram bot, start again with TELEGRAM_TOKEN set. Ctrl-C stops everything.`;
}

/** Starts everything, pushing onto `undos` the way to stop each part. */
async function start(undos: Undo[], signal: AbortSignal, onFailure: (error: Error) => void): Promise<void> {
  const given = Object.fromEntries(Object.entries(process.env).filter(([, value]) => value));
  const settings = readSettings(localSettingsSchema, given);
  const realBot = realTelegramBot(given.TELEGRAM_TOKEN);

  const lock = await lockDirectory(LOCAL_DIRECTORY);
  undos.push(() => lock.release());
  writePrivateFile(join(LOCAL_DIRECTORY, '.gitignore'), '*\n');
  const secrets = localSecrets(LOCAL_DIRECTORY);

  let noteLaunch = (): void => undefined;
  const launched = new Promise<void>((resolve) => (noteLaunch = resolve)).then(() => sleep(LAUNCH_MS));
  const starting = startInfrastructure({
    directory: LOCAL_DIRECTORY,
    env: given,
    progress(line) {
      console.log(line);
      noteLaunch();
    },
    signal,
  });
  undos.push(() =>
    starting.then(
      (started) => started.stop(),
      () => undefined,
    ),
  );
  // Loading the services takes seconds, and so does RabbitMQ's start, so the one begins once the other has.
  const loading = Promise.race([starting, launched]).then(() =>
    Promise.all([loadServices(['all']), import('#service'), import('../serve/migrate.js')]),
  );
  const [{ urls, servers }, [services, { startServices }, { migrateAll }]] = await Promise.all([
    starting,
    loading,
  ]);
  for (const server of Object.values(servers)) server.onUnexpectedExit(onFailure);

  console.log('Migrating and starting the seven services…');
  await migrateAll(urls.database);
  const environment = {
    ...LOCAL_DEFAULTS,
    RELEVO_ADMIN_TOKEN: secrets.admin_token,
    RELEVO_MASTER_KEY: secrets.master_key,
    ...given,
    AMQP_URL: urls.amqp,
    DATABASE_URL: urls.database,
    REDIS_URL: urls.redis,
    PORT: await portFor('the API', settings.PORT),
    METRICS_PORT: await portFor('/metrics', settings.METRICS_PORT ?? 9464),
  };
  const controlToken = randomBytes(24).toString('hex');
  const simulator = await Simulator.start({ controlToken, recordMax: SIMULATOR_RECORD_MAX });
  undos.push(() => simulator.stop());
  const running = await startServices(services, environment);
  undos.push(() => running.stop());
  const { url } = running;
  await untilReady(url, signal);

  const api = new ApiClient({ url, token: environment.RELEVO_ADMIN_TOKEN });
  // With a public URL, Relevo would register that as the simulated bot's webhook.
  const exchanges = await runDemo(api, url, simulator, {
    pollTelegram: settings.RELEVO_PUBLIC_URL !== undefined,
  });
  const aboutRealBot = await connectRealBot(api, realBot, settings.TELEGRAM_API_ROOT);

  const instance: RunningInstance = {
    version: 1,
    url,
    admin_token: environment.RELEVO_ADMIN_TOKEN,
    database_url: urls.database,
    simulator: { url: simulator.url, control_token: controlToken },
  };
  writePrivateFile(RUNNING_INSTANCE_FILE, JSON.stringify(instance));
  undos.push(() => rmSync(RUNNING_INSTANCE_FILE, { force: true }));
  console.log(
    [
      '',
      'A simulated user wrote on each platform:',
      ...exchanges,
      ...aboutRealBot,
      howToGoOn(url, environment.METRICS_PORT),
    ].join('\n'),
  );
}

/** Runs Relevo with all that it needs on this machine, until Ctrl-C. */
export async function up(): Promise<void> {
  const interrupted = stopSignal();
  const failure = new AbortController();
  const signal = AbortSignal.any([interrupted, failure.signal]);
  const undos: Undo[] = [];
  try {
    await start(undos, signal, (error) => failure.abort(error));
    await aborted(signal);
  } catch (error) {
    if (!interrupted.aborted) failure.abort(error);
  }

  if (interrupted.aborted) console.log('\nStopping…');
  for (const undo of undos.reverse()) {
    try {
      await undo();
    } catch (error) {
      failure.abort(error);
    }
  }
  failure.signal.throwIfAborted();
  process.exit(0);
}
