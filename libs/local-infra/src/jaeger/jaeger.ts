import { mkdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { acquireLock } from '../lock.js';
import { findFreePort, LOOPBACK } from '../ports.js';
import { ABANDON_GRACE_MS, stopLeftOverChild, type Running } from '../processes/child.js';
import { stopLeftOverContainer } from '../processes/container.js';
import { LogFile } from '../processes/log-file.js';
import { waitUntilReady } from '../processes/ready.js';
import type { Environment } from '../processes/run.js';
import { recordsDirectory } from '../servers/managed-server.js';
import { withProgress, type Progress } from '../waiting.js';
import { findLauncher, type Launcher, type Site } from './launchers.js';

const USUAL_QUERY_PORT = 16_686;
const READY_TIMEOUT_MS = 60_000;
const PROBE_TIMEOUT_MS = 2000;

interface JaegerOptions {
  /** Holds its log and its record. Call `startInfrastructure` on it first, if at all: that stops every recorded process. */
  directory: string;
  /** Where to look for programs. */
  env: Environment;
  progress: Progress;
  signal?: AbortSignal;
}

interface Jaeger {
  /** Of its pages, and of its API under `/api`. */
  url: string;
  /** The variables that make OpenTelemetry's SDK send spans to it. */
  env: Record<string, string>;
  /** Resolves only if it ends without `stop`, to an error with the end of its log. */
  crashed: Promise<Error>;
  stop(): Promise<void>;
}

/** Finds a Jaeger, starts it on loopback with its traces in memory, and resolves once it takes spans and queries. */
export async function startJaeger(options: JaegerOptions): Promise<Jaeger> {
  const { progress, signal } = options;
  const env: Environment = { PATH: process.env.PATH, ...options.env };
  const directory = resolve(options.directory);
  const launcher = await findOrExplain(env, options);

  const lock = await acquireLock(join(directory, 'jaeger.lock'));
  let running: Running | undefined;
  let stopping: Promise<void> | undefined;
  // Its traces die with it anyway, so there is nothing to wait for.
  const stop = (): Promise<void> =>
    (stopping ??= Promise.resolve(running?.stop(ABANDON_GRACE_MS)).finally(() => lock.release()));
  try {
    const site = await prepareSite(directory, env, progress);
    const url = `http://${LOOPBACK}:${site.ports.query}`;
    const launched = (running = await launcher.launch(site));
    await withProgress(progress, `Starting Jaeger on port ${site.ports.query}`, () =>
      waitUntilReady(launched, {
        title: 'Jaeger',
        log: site.log,
        check: () => checkPorts(site),
        timeoutMs: READY_TIMEOUT_MS,
        signal,
      }),
    );
    const crashed = new Promise<Error>((report) => {
      void launched.exited.then(({ description }) => {
        if (!stopping) report(site.log.failure(`Jaeger ${description}`));
      });
    });
    return { url, env: exporterSettings(launcher.protocol, site.ports.spans), crashed, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}

async function findOrExplain(env: Environment, { progress, signal }: JaegerOptions): Promise<Launcher> {
  const notes: string[] = [];
  const launcher = await findLauncher({ env, progress, signal, note: (reason) => notes.push(reason) });
  if (launcher) return launcher;
  throw new Error(
    `Relevo found no Jaeger${notes.length > 0 ? ` (${notes.join('; ')})` : ''}. ` +
      'Put jaeger or jaeger-all-in-one on the PATH, or install micromamba or Docker and Relevo fetches it.',
  );
}

async function prepareSite(directory: string, env: Environment, progress: Progress): Promise<Site> {
  const home = join(directory, 'jaeger');
  const records = recordsDirectory(directory);
  for (const folder of [home, records]) mkdirSync(folder, { recursive: true, mode: 0o700 });
  const recordPrefix = join(records, 'jaeger');
  await stopLeftOverContainer(`${recordPrefix}.container`, env);
  await stopLeftOverChild(`${recordPrefix}.process`, progress);
  const ports = { query: await findFreePort(USUAL_QUERY_PORT), spans: await findFreePort() };
  return { ports, home, recordPrefix, log: new LogFile(join(directory, 'logs', 'jaeger.log')) };
}

/** Any answer will do, but it must be HTTP: Docker accepts connections before the container listens. */
async function checkPorts({ ports }: Site): Promise<void> {
  for (const port of [ports.spans, ports.query]) {
    await fetch(`http://${LOOPBACK}:${port}/`, {
      method: 'HEAD',
      signal: AbortSignal.timeout(PROBE_TIMEOUT_MS),
    });
  }
}

/** The variables for traces alone, which outrank the general ones and leave other signals where they were. */
function exporterSettings(protocol: Launcher['protocol'], port: number): Record<string, string> {
  const root = `http://${LOOPBACK}:${port}`;
  return protocol === 'zipkin'
    ? { OTEL_TRACES_EXPORTER: 'zipkin', OTEL_EXPORTER_ZIPKIN_ENDPOINT: `${root}/api/v2/spans` }
    : {
        OTEL_TRACES_EXPORTER: 'otlp',
        OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: `${root}/v1/traces`,
        OTEL_EXPORTER_OTLP_TRACES_PROTOCOL: 'http/protobuf',
      };
}
