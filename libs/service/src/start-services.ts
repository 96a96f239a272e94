import 'reflect-metadata';
import type { DynamicModule, LoggerService, ValueProvider } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import type { NestFastifyApplication } from '@nestjs/platform-fastify';
import { z } from 'zod';
import { BrokerTransport } from '#broker';
import { messageOf, within } from '#concurrency';
import { type Environment, faultsInKeys, readSettings, type Settings, settingsSchema } from '#settings';
import { createLog, labelTenants, type Log, setLogLevel, startExporters } from '#telemetry';
import { SignIn } from './access/sign-in.js';
import { Connections } from './connections.js';
import { HealthController } from './http/health.controller.js';
import { createHttpAdapter } from './http/http-adapter.js';
import { explainListenError } from './http/listen-error.js';
import { startMetricsServer } from './http/metrics-server.js';
import { ProblemFilter } from './http/problem.filter.js';
import { Pulses } from './pulses.js';
import { Readiness } from './readiness.js';
import type { ServiceDefinition } from './service-definition.js';

const DISCONNECT_TIMEOUT_MS = 5000;

const apiSettingsSchema = settingsSchema.extend({
  RELEVO_ADMIN_TOKEN: z
    .string('is required; make one with: openssl rand -hex 32')
    .pipe(settingsSchema.shape.RELEVO_ADMIN_TOKEN.unwrap()),
});

const ACCESS: DynamicModule = {
  module: class AccessModule {},
  global: true,
  providers: [SignIn],
  exports: [SignIn],
};

export interface RunningServices {
  url: string;
  /** Takes no more work, lets what is running end, and disconnects. */
  stop(): Promise<void>;
}

function nestLoggerOf(log: Log): LoggerService {
  return {
    log: (message: unknown) => log.debug(String(message)),
    warn: (message: unknown) => log.warn(String(message)),
    error: (message: unknown) => log.error(messageOf(message)),
  };
}

/**
 * Runs the services in this process, behind one port. Even side by side they meet only at the broker. `lent` is what
 * the program around them has to offer.
 */
export async function startServices(
  services: readonly ServiceDefinition[],
  environment: Environment,
  lent: ValueProvider[] = [],
): Promise<RunningServices> {
  const servesApi = services.some(({ serves }) => serves === 'api');
  const settings = readSettings<Settings>(
    servesApi ? apiSettingsSchema : settingsSchema,
    environment,
    faultsInKeys,
  );
  const name = services.length === 1 && services[0] ? services[0].name : 'relevo';
  const log = createLog(name);
  setLogLevel(settings.LOG_LEVEL);
  const names = services.map((service) => service.name);
  const stopExporters = await startExporters(name, names);
  const metricsServer = await startMetricsServer(settings);

  const connections = new Connections(settings, services);
  const { config } = connections;
  // By id, so that all replicas choose the same ones.
  config.onChange(() => labelTenants([...config.tenantIds].sort().slice(0, settings.RELEVO_METRICS_TENANTS)));
  const readiness = new Readiness(connections, services);
  const pulses = new Pulses(connections, readiness, names);
  const offered = [...lent, { provide: Pulses, useValue: pulses }];
  const root: DynamicModule = {
    module: class RootModule {},
    imports: [
      connections.toModule(),
      { module: class OfferedModule {}, global: true, providers: offered, exports: offered },
      ...(servesApi ? [ACCESS] : []),
      ...services.map(({ module }) => module),
    ],
    controllers: [HealthController],
    providers: [{ provide: Readiness, useValue: readiness }],
  };
  const app = await NestFactory.create<NestFastifyApplication>(
    root,
    createHttpAdapter(settings.RELEVO_TRUSTED_PROXIES),
    {
      bodyParser: false,
      abortOnError: false,
      logger: nestLoggerOf(log),
    },
  );
  app.useGlobalFilters(new ProblemFilter());
  const transport = new BrokerTransport(connections.broker);
  app.connectMicroservice({ strategy: transport });

  const stop = async (): Promise<void> => {
    readiness.draining = true;
    // First, so that other replicas take over the shards while this one finishes its jobs.
    await transport.stopDraining();
    await app.close();
    await pulses.stop();
    metricsServer.close().closeAllConnections();
    await within(
      DISCONNECT_TIMEOUT_MS,
      'disconnecting',
      Promise.all([connections.close(), stopExporters()]),
    ).catch((error: unknown) => log.warn('stopped without a clean goodbye', { error: messageOf(error) }));
  };

  await app.init();
  try {
    await app.listen(settings.PORT, settings.HOST);
  } catch (error) {
    await stop();
    throw explainListenError(error, 'PORT', settings.HOST, settings.PORT);
  }
  await app.startAllMicroservices();
  // No sooner, since the one to answer may be this very process.
  config.follow();
  pulses.start();
  const url = await app.getUrl();
  log.info('listening', { url, services: names.join(' ') });
  return { url, stop };
}
