import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { beforeAll, describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { readSettings, settingsSchema } from '#settings';
import { loadServices } from '../../apps/cli/src/serve/services.js';
import { useScratchFolder } from '../support/scratch-folder.js';
import { runTool } from '../support/tools.js';
import { SERVICES } from './routes.js';

const REPOSITORY = fileURLToPath(new URL('../..', import.meta.url));
const PROMETHEUS_FILE = join(REPOSITORY, 'deploy/prometheus/prometheus.yml');

// A copy, so that a developer's own .env is neither read nor changed.
const clone = useScratchFolder();
for (const path of ['docker-compose.yml', 'deploy'])
  cpSync(join(REPOSITORY, path), join(clone.path, path), { recursive: true });

async function readServices() {
  const options = { cwd: clone.path, env: { HOME: clone.path } };
  return JSON.parse(await runTool('docker-compose', ['config', '--format=json'], options)).services;
}

const makeEnv = () => execFileSync('sh', [join(clone.path, 'deploy/compose/make-env.sh')]);

/** `config` prints a dollar sign doubled, as the file has it. */
function runCheck({ entrypoint: [shell, ...flags], command: [script], environment }) {
  return spawnSync(shell, [...flags, script.replaceAll('$$', '$')], { env: environment, encoding: 'utf8' });
}

it('is accepted in a fresh clone, where no server starts before the secrets are made', async () => {
  const services = await readServices();
  expect(runCheck(services['check-env'])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('make-env.sh'),
  });
  for (const server of ['rabbitmq', 'postgres', 'valkey', 'grafana'])
    expect(services[server].depends_on['check-env'].condition).toBe('service_completed_successfully');
});

describe('once make-env.sh has run', () => {
  let services: Awaited<ReturnType<typeof readServices>>;
  const everyService = () => Object.keys(services).map((name) => services[name]);

  beforeAll(async () => {
    clone.write('.env', 'export POSTGRES_PASSWORD=mine\nVALKEY_PASSWORD = ours\nLOG_LEVEL=debug');
    makeEnv();
    services = await readServices();
  });

  it('has private secrets, which a second run keeps, as it keeps what was there', async () => {
    expect(runCheck(services['check-env']).status).toBe(0);
    expect(statSync(join(clone.path, '.env')).mode & 0o077).toBe(0);
    expect(services.router.environment).toMatchObject({
      LOG_LEVEL: 'debug',
      DATABASE_URL: expect.stringContaining(':mine@'),
      REDIS_URL: expect.stringContaining(':ours@'),
    });
    makeEnv();
    expect(await readServices()).toEqual(services);
  });

  it.each(SERVICES)('runs %s with valid settings, free to scale and with time to drain', async (name) => {
    const { command, environment, stop_grace_period, container_name, ports, depends_on } = services[name];
    const [{ serves }] = await loadServices([name]);
    const settings = readSettings(settingsSchema, environment);
    const [, minutes = 0, seconds] = /^(?:(\d+)m)?(\d+)s$/.exec(stop_grace_period) ?? [];

    expect(command).toEqual(['serve', name]);
    expect(
      Object.keys(environment).filter((key) => !(key in settingsSchema.shape || /^(OTEL|AWS)_/.test(key))),
    ).toEqual([]);
    expect(settings.RELEVO_MEDIA_URL).toBe('http://proxy:8080');
    expect(settings.RELEVO_ADMIN_TOKEN !== undefined).toBe(serves === 'api');
    expect(Number(minutes) * 60 + Number(seconds)).toBeGreaterThanOrEqual(settings.RELEVO_DRAIN_SECONDS + 10);
    expect(container_name ?? ports).toBeUndefined();
    expect(depends_on.migrate.condition).toBe('service_completed_successfully');
  });

  it("gives Relevo each server's own password", () => {
    const { AMQP_URL, DATABASE_URL, REDIS_URL } = services.router.environment;
    expect(
      [AMQP_URL, DATABASE_URL, REDIS_URL]
        .map((url) => new URL(url))
        .map(({ hostname, password }) => [hostname, password]),
    ).toEqual([
      ['rabbitmq', services.rabbitmq.environment.RABBITMQ_DEFAULT_PASS],
      ['postgres', services.postgres.environment.POSTGRES_PASSWORD],
      ['valkey', services.valkey.command[services.valkey.command.indexOf('--requirepass') + 1]],
    ]);
  });

  it("leads the console's trace links to the port on which Jaeger is published", () => {
    const [{ host_ip, published }] = services.jaeger.ports;
    expect(services['tenant-config'].environment.RELEVO_JAEGER_URL).toBe(`http://${host_ip}:${published}`);
  });

  it('leaves Postgres room for three replicas of every service', () => {
    const pool = readSettings(settingsSchema, services.router.environment).RELEVO_DATABASE_CONNECTIONS;
    const [, allowed] = /max_connections=(\d+)/.exec(services.postgres.command.join(' ')) ?? [];
    expect(Number(allowed)).toBeGreaterThan(3 * SERVICES.length * (pool + 2));
  });

  it('bounds the log of everything that keeps running', () => {
    const lasting = everyService().filter(({ restart }) => restart);
    expect(lasting.length).toBe(everyService().length - ['migrate', 'check-env'].length);
    expect(lasting.filter(({ logging }) => !logging?.options['max-size'])).toEqual([]);
  });

  it("has the manual's upgrade restart whatever reads a file of the repository", () => {
    const manual = readFileSync(new URL('../../docs/deployment.md', import.meta.url), 'utf8');
    const readers = Object.keys(services).filter((name) =>
      services[name].volumes?.some(({ type }) => type === 'bind'),
    );
    expect(/compose restart ([\w ]+)/.exec(manual)[1].trim().split(' ').sort()).toEqual(readers.sort());
  });

  it('publishes on loopback only, pins each image, and mounts only files that exist', () => {
    const addresses = everyService().flatMap(({ ports = [] }) => ports.map(({ host_ip }) => host_ip));
    expect(new Set(addresses)).toEqual(new Set(['127.0.0.1']));
    const unpinned = everyService().filter(({ image }) => !/:v?\d+\.\d+/.test(image));
    expect(new Set(unpinned.map(({ image }) => image))).toEqual(new Set([services.migrate.image]));
    const mounts = everyService().flatMap(({ volumes = [] }) => volumes);
    expect(mounts.filter(({ type, source }) => type === 'bind' && !existsSync(source))).toEqual([]);
  });
});

it('has Prometheus find every service, by a file that promtool accepts with its alerts', async () => {
  expect(await runTool('promtool', ['check', 'config', PROMETHEUS_FILE])).toMatch(/[1-9]\d* rules found/);
  const [{ dns_sd_configs }] = parse(readFileSync(PROMETHEUS_FILE, 'utf8')).scrape_configs;
  expect(dns_sd_configs[0].names).toEqual(SERVICES);
});
