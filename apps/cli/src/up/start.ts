import { randomBytes } from 'node:crypto';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { PLAYGROUND, START_GATE, type StartGate } from '#contracts';
import { findFreePort, lockDirectory, takeIfFree, writePrivateFile } from '#local-infra';
import { DEFAULT_METRICS_PORT, givenIn, KEY_SETTINGS, readSettings, settingsSchema } from '#settings';
import { Simulator } from '../../../simulator/src/index.js';
import { clientFor } from '../api/connect.js';
import { LOCAL_DIRECTORY, RUNNING_INSTANCE_FILE, type RunningInstance } from '../running-instance.js';
import { loadServices } from '../serve/services.js';
import { printable } from '../terminal.js';
import { runDemo, setUpDemo } from './demo.js';
import { howToGoOn } from './how-to-go-on.js';
import { localSecrets } from './local-secrets.js';
import { connectRealBot, realTelegramBot } from './real-telegram-bot.js';
import type { Run } from './run.js';
import { startServersWhile, traceToJaeger } from './servers.js';

const READY_TIMEOUT_MS = 60_000;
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

export interface UpFlags {
  jaeger?: boolean;
  restore?: string;
}

async function portFor(name: string, preferred: number, isGiven: boolean): Promise<string> {
  if (isGiven && preferred && (await takeIfFree(preferred))) return String(preferred);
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

/** Starts everything, in order. */
export async function start(flags: UpFlags, run: Run): Promise<void> {
  const { undos, signal } = run;
  const given = givenIn(process.env);
  const settings = readSettings(localSettingsSchema, given);
  const realBot = realTelegramBot(given.TELEGRAM_TOKEN);

  const lock = await lockDirectory(LOCAL_DIRECTORY);
  undos.push(() => lock.release());
  writePrivateFile(join(LOCAL_DIRECTORY, '.gitignore'), '*\n');
  const secrets = localSecrets();

  const [{ urls }, [services, { startServices }, { migrateAll }, { LocalPlayground }]] =
    await startServersWhile(given, run, () =>
      Promise.all([
        loadServices(['all']),
        import('#service'),
        import('../serve/migrate.js'),
        import('../playground/local-playground.js'),
      ]),
    );
  if (flags.restore !== undefined) {
    const { restoreInto } = await import('../backup/restore.js');
    await restoreInto(urls.database, flags.restore);
    console.log(`Restored ${printable(flags.restore)}`);
  }
  const jaegerUrl = flags.jaeger ? await traceToJaeger(given, run) : undefined;

  console.log('Migrating and starting the seven services…');
  await migrateAll(urls.database);
  const environment = {
    ...LOCAL_DEFAULTS,
    RELEVO_ADMIN_TOKEN: secrets.admin_token,
    RELEVO_MASTER_KEY: secrets.master_key,
    RELEVO_JAEGER_URL: jaegerUrl,
    ...given,
    AMQP_URL: urls.amqp,
    DATABASE_URL: urls.database,
    REDIS_URL: urls.redis,
    PORT: await portFor('the API', settings.PORT, 'PORT' in given),
    METRICS_PORT: await portFor(
      '/metrics',
      settings.METRICS_PORT ?? DEFAULT_METRICS_PORT,
      'METRICS_PORT' in given,
    ),
  };
  const controlToken = randomBytes(24).toString('hex');
  const simulator = await Simulator.start({ controlToken, recordMax: SIMULATOR_RECORD_MAX });
  undos.push(() => simulator.stop());
  const playground = await LocalPlayground.start();
  undos.push(() => playground.stop());
  let openGate = (): void => undefined;
  const gate: StartGate = { opened: new Promise((resolve) => (openGate = resolve)) };
  const running = await startServices(services, environment, [
    { provide: PLAYGROUND, useValue: playground },
    { provide: START_GATE, useValue: gate },
  ]);
  undos.push(() => running.stop());
  const { url } = running;
  await untilReady(url, signal);

  const api = clientFor({ url, token: environment.RELEVO_ADMIN_TOKEN });
  // With a public URL, Relevo would register that as the simulated bot's webhook.
  const pollTelegram = settings.RELEVO_PUBLIC_URL !== undefined;
  const demoBots = await setUpDemo(api, { simulator, url, pollTelegram }, playground);
  openGate();
  const exchanges = await runDemo(api, demoBots);
  const aboutRealBot = await connectRealBot(api, realBot, settings.TELEGRAM_API_ROOT);

  const instance: RunningInstance = {
    version: 1,
    url,
    admin_token: environment.RELEVO_ADMIN_TOKEN,
    database_url: urls.database,
    amqp_url: urls.amqp,
    redis_url: urls.redis,
    shards: settings.RELEVO_SHARDS,
    has_given_key: KEY_SETTINGS.some((name) => name in given),
    simulator: { url: simulator.url, control_token: controlToken },
  };
  writePrivateFile(RUNNING_INSTANCE_FILE, JSON.stringify(instance));
  undos.push(() => rmSync(RUNNING_INSTANCE_FILE, { force: true }));
  // A token from the environment may open more than this installation, and output ends up in logs.
  const token = given.RELEVO_ADMIN_TOKEN === undefined ? secrets.admin_token : undefined;
  const advice = howToGoOn({ url, metricsPort: environment.METRICS_PORT, jaegerUrl, token });
  console.log(['', ...exchanges, ...aboutRealBot, advice].join('\n'));
}
