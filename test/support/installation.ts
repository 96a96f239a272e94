import { execFile } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import { join } from 'node:path';
import type { InfrastructureUrls } from '#local-infra';
import pg from 'pg';
import { SERVICE_OF_PREFIX } from '../../apps/cli/src/api/endpoint.js';
import {
  type Channel,
  type SimulatedBot,
  Simulator,
  type SimulatorOptions,
} from '../../apps/simulator/src/index.js';
import { credentialsOf, ECHO, NO_LIMITS } from './bots.js';
import { asOwner, cleanSlate } from './clean-slate.js';
import { HandlerServer, type Logic } from './handler-server.js';
import { INHERITED_ENV, RELEVO_BIN, ServiceProcess } from './service-process.js';
import { until, untilLength } from './until.js';

export const ONE_PROCESS = [['all']];

/** Every service by itself, and two replicas each of those that work through lanes. */
export const SEPARATE_PROCESSES = [
  'ingest-telegram',
  'ingest-discord',
  'ingest-whatsapp',
  'tenant-config',
  'dlq-inspector',
  'router',
  'router',
  'outbound-sender',
  'outbound-sender',
].map((service) => [service]);

/** Discord's own 3 s would turn a stall of the machine into a lost interaction. */
export const PATIENT_DELIVERY = { retryDelaysMs: [100, 250], answerDeadlineMs: 30_000 };

type Env = Record<string, string | undefined>;

interface InstallationOptions {
  simulator?: SimulatorOptions;
  /** For a benchmark, whose driver should not spend its time reading them. */
  logsToFile?: boolean;
  /** A migrated database to copy, which is much quicker than migrating. */
  template?: string;
}

export interface BotOptions {
  /** The tenant's routes. An echo unless given. */
  routes?: object[];
  tenant?: object;
  bot?: object;
  simulator?: object;
  /** Keeps the platform's own rate limits, which are otherwise lifted on both sides. */
  limited?: boolean;
}

/** Relevo as its users run it: real processes on real servers, with the simulator as the platforms. */
export class Installation {
  readonly processes: ServiceProcess[] = [];
  readonly env: Env;
  private readonly handlers: HandlerServer[] = [];
  private readonly pool: pg.Pool;
  private logDirectory: string | undefined;
  private turns = 0;
  private botCount = 0;

  private constructor(
    readonly urls: InfrastructureUrls,
    readonly simulator: Simulator,
    env: Env,
  ) {
    // Tests poll by SQL, and a new backend costs more than most queries.
    this.pool = new pg.Pool({
      connectionString: urls.database,
      idleTimeoutMillis: 2000,
      allowExitOnIdle: true,
    });
    // A test may kill Postgres under an idle connection, which the pool then drops.
    this.pool.on('error', () => undefined);
    this.env = {
      AMQP_URL: urls.amqp,
      DATABASE_URL: asOwner(urls.database),
      REDIS_URL: urls.redis,
      RELEVO_ADMIN_TOKEN: randomBytes(16).toString('hex'),
      RELEVO_MASTER_KEY: randomBytes(32).toString('base64'),
      RELEVO_EGRESS_ALLOW: '127.0.0.1/32',
      TELEGRAM_API_ROOT: simulator.roots.telegram,
      DISCORD_API_ROOT: simulator.roots.discord,
      WHATSAPP_API_ROOT: simulator.roots.whatsapp,
      ...env,
    };
  }

  static async start(
    servers: InfrastructureUrls,
    layout: string[][],
    env: Env = {},
    options: InstallationOptions = {},
  ) {
    const urls = await cleanSlate(servers, options.template);
    const relevo = new Installation(urls, await Simulator.start(options.simulator), env);
    if (options.logsToFile) relevo.logDirectory = mkdtempSync(join(tmpdir(), 'relevo-logs-'));
    try {
      if (!options.template) {
        const migration = await relevo.cli(['migrate']);
        if (migration.code !== 0) throw new Error(migration.stderr);
      }
      await relevo.launchAll(layout);
      return relevo;
    } catch (error) {
      await relevo.stop();
      throw error;
    }
  }

  async launch(services: string[], env: Env = {}) {
    const launched = (
      await ServiceProcess.create(services, { ...this.env, ...env }, this.logDirectory)
    ).launch();
    this.processes.push(launched);
    return launched;
  }

  /** In the layout's order, and about as many at a time as there are cores: more would only starve other files. */
  async launchAll(layout: string[][], envOf: (services: string[]) => Env = () => ({})) {
    const atOnce = availableParallelism() + 1;
    const launched: ServiceProcess[] = [];
    for (const [index, services] of layout.entries()) {
      // Not until it is ready, which may take a service that is later in the list.
      await launched[index - atOnce]?.listening();
      launched.push(await this.launch(services, envOf(services)));
    }
    await Promise.all(launched.map((process) => process.ready()));
  }

  hosting(service: string) {
    return this.processes.filter((process) => process.hosts(service));
  }

  /** Takes the running replicas in turn, as a load balancer would. */
  urlOf(service: string) {
    const all = this.hosting(service);
    const running = all.filter((process) => process.running);
    return (running[this.turns++ % running.length] ?? all[0]).url;
  }

  async api(method: string, path: string, body?: unknown, headers: Record<string, string> = {}) {
    const service = SERVICE_OF_PREFIX[path.split(/[/?]/)[2]] ?? 'tenant-config';
    const response = await fetch(this.urlOf(service) + path, {
      method,
      headers: {
        authorization: `Bearer ${this.env.RELEVO_ADMIN_TOKEN}`,
        'content-type': 'application/json',
        ...headers,
      },
      body: body === undefined || typeof body === 'string' ? body : JSON.stringify(body),
    });
    const text = await response.text();
    return { status: response.status, headers: response.headers, body: text ? JSON.parse(text) : undefined };
  }

  /** Makes a key for a tenant, and returns `api` as its holder calls it. */
  async keyFor(tenant_id: string, scopes?: string[]) {
    const { status, body } = await this.api('POST', '/v1/keys', { tenant_id, scopes });
    if (status !== 201) throw new Error(body.detail);
    const authorization = `Bearer ${body.key}`;
    const api: Installation['api'] = (method, path, content, headers) =>
      this.api(method, path, content, { authorization, ...headers });
    return { id: body.id as string, key: body.key as string, api };
  }

  cli(args: string[], env: Env = {}) {
    const service = args[0] === 'dlq' ? 'dlq-inspector' : 'tenant-config';
    const RELEVO_URL = this.hosting(service).length > 0 ? this.urlOf(service) : undefined;
    const options = {
      env: {
        ...INHERITED_ENV,
        ...this.env,
        RELEVO_URL,
        RELEVO_TOKEN: this.env.RELEVO_ADMIN_TOKEN,
        ...env,
      },
      maxBuffer: 2 ** 26,
    };
    return new Promise<{ code: unknown; stdout: string; stderr: string }>((resolve) => {
      execFile(process.execPath, [RELEVO_BIN, ...args], options, (error, stdout, stderr) =>
        resolve({ code: error ? (error.code ?? error.signal) : 0, stdout, stderr }),
      );
    });
  }

  /** Returns once every running process has the change. */
  async apply(configuration: object, query = '') {
    const { status, body } = await this.api('POST', `/v1/config${query}`, configuration);
    if (status !== 200) throw new Error(body.detail);
    await this.inForce(body.version);
    return body;
  }

  async inForce(version: number) {
    for (const process of this.processes.filter(({ running }) => running)) {
      await until(
        `version ${version} is in force`,
        async () => (await process.metric('relevo_config_version')) >= version,
      );
    }
  }

  /** A simulated bot whose webhooks go to this installation. Relevo is not told about it. */
  simulate<Bot extends SimulatedBot = SimulatedBot>(
    channel: Channel,
    options: { name?: string; [option: string]: unknown } = {},
  ) {
    const { name = `${channel}-${++this.botCount}` } = options;
    const url = () => `${this.urlOf(`ingest-${channel}`)}/webhooks/${channel}/${name}`;
    const shared = { name, webhook: { url }, webhookUrl: url, ...PATIENT_DELIVERY, ...options };
    const bot =
      channel === 'whatsapp'
        ? this.simulator.whatsapp.addApp(shared)
        : this.simulator[channel].addBot(shared);
    return bot as SimulatedBot as Bot;
  }

  /** A bot on both sides, with a tenant of its own that has the bot's name. */
  async addBot<Bot extends SimulatedBot = SimulatedBot>(channel: Channel, options: BotOptions = {}) {
    const limits = options.limited ? undefined : false;
    return this.register(this.simulate<Bot>(channel, { limits, ...options.simulator }), options);
  }

  /** The second half of `addBot`, for a simulated bot that has to be prepared first. */
  async register<Bot extends SimulatedBot>(bot: Bot, options: BotOptions = {}) {
    const { routes = [ECHO], limited = false } = options;
    await this.apply({
      tenants: [{ id: bot.name, routes, ...options.tenant }],
      bots: [{ ...credentialsOf(bot), tenant: bot.name, limits: limited ? {} : NO_LIMITS, ...options.bot }],
    });
    return bot;
  }

  /** Has the platform take a revoked token again, and every sender try it now. */
  async restoreToken(bot: SimulatedBot) {
    bot.restoreToken();
    const { status, body } = await this.api('POST', `/v1/bots/${bot.name}/resume`);
    if (status >= 300) throw new Error(body.detail);
  }

  async handler(logic: Logic, { keepCalls = true } = {}) {
    const handler = await HandlerServer.start(logic, keepCalls);
    this.handlers.push(handler);
    return handler;
  }

  /** Sends through the API as the tenant that `addBot` made. */
  send(bot: SimulatedBot, message: object, headers?: Record<string, string>) {
    return this.api('POST', '/v1/messages', { tenant_id: bot.name, bot_id: bot.name, ...message }, headers);
  }

  /** Waits for a bot's dead letters, and returns them oldest first. */
  async deadLetters(bot: SimulatedBot, count = 1) {
    const list = async () =>
      (await this.api('GET', `/v1/dead-letters?bot_id=${bot.name}&limit=500`)).body.data ?? [];
    return (await untilLength(`${bot.name} has ${count} dead letters`, list, count)).reverse();
  }

  async sql(text: string, values?: unknown[]) {
    return (await this.pool.query(text, values)).rows;
  }

  async metric(name: string, ...labels: string[]) {
    const running = this.processes.filter((process) => process.running);
    const values = await Promise.all(running.map((process) => process.metric(name, ...labels)));
    return values.reduce((sum, value) => sum + value, 0);
  }

  async stop() {
    await Promise.all(this.processes.map((process) => process.kill()));
    await Promise.all([this.simulator.stop(), ...this.handlers.map((handler) => handler.stop())]);
    if (this.logDirectory) rmSync(this.logDirectory, { recursive: true });
  }
}
