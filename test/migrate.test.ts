import { parseEnv } from 'node:util';
import { beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { Database, statement } from '#database';
import { populate } from './isolation/victim.js';
import { range } from './support/bots.js';
import { createDatabase, query } from './support/clean-slate.js';
import { useInstallation } from './support/fixture.js';
import { SEPARATE_PROCESSES } from './support/installation.js';
import { completed } from './support/privacy.js';
import { tablesOf } from './support/stock.js';
import { until } from './support/until.js';
import { workerServers } from './support/worker-servers.js';

const context = useInstallation([]);

const SERVICES = [...new Set(SEPARATE_PROCESSES.flat())];
const schemaOf = (service: string) => service.replace('-', '_');

describe('relevo migrate', () => {
  it('runs twice at once, and one does the work', async () => {
    const DATABASE_URL = await createDatabase(workerServers().urls.database);
    const runs = await Promise.all(range(2).map(() => context.relevo.cli(['migrate'], { DATABASE_URL })));
    expect(runs).toMatchObject(
      range(2).map(() => ({ code: 0, stdout: expect.stringContaining('up to date') })),
    );
    expect(runs.filter(({ stdout }) => stdout.includes('applied'))).toHaveLength(1);
  });

  it('leaves no column that would make ANALYZE take a full sample of a table of messages', async () => {
    const targets = await context.relevo.sql(`
      SELECT attrelid::regclass::text AS name, array_agg(DISTINCT attstattarget::int) AS targets
      FROM pg_attribute JOIN pg_class ON oid = attrelid
      WHERE relname IN ('inbox', 'endings', 'turns') AND attnum > 0 AND NOT attisdropped GROUP BY 1`);
    expect(targets).toEqual(range(5).map(() => ({ name: expect.any(String), targets: [10] })));
  });
});

describe('services under the roles of relevo migrate --roles', () => {
  let printed: string;
  const urlOf = (service: string) => parseEnv(printed)[`${schemaOf(service).toUpperCase()}_DATABASE_URL`]!;

  beforeAll(async () => {
    const { relevo } = context;
    printed = (await relevo.cli(['migrate', '--roles'])).stdout;
    const layout = SERVICES.map((name) => [name]);
    await relevo.launchAll(layout, ([name]) => ({ DATABASE_URL: urlOf(name) }));
    await populate(relevo);
  });

  it('get a URL each, once', async () => {
    expect(printed.trim().split('\n')).toHaveLength(7);
    expect(await context.relevo.cli(['migrate', '--roles'])).toMatchObject({ code: 0, stdout: '' });
    const users = await context.relevo.sql(
      `SELECT DISTINCT usename FROM pg_stat_activity WHERE datname = current_database() AND application_name = 'relevo'`,
    );
    expect(new Set(users.map(({ usename }) => usename))).toEqual(
      new Set(SERVICES.map((name) => new URL(urlOf(name)).username)),
    );
  });

  it("are refused every other's schema", async () => {
    for (const service of SERVICES)
      for (const other of SERVICES.filter((name) => name !== service).map(schemaOf))
        await expect(query(urlOf(service), `SELECT FROM ${other}.migrations`)).rejects.toThrow(
          `permission denied for schema ${other}`,
        );
  });

  it("see only a tenant's rows on its behalf, in every table, and cannot lift that", async () => {
    const tables = (await tablesOf(context.relevo)).filter(({ has_tenant }) => has_tenant);
    const hidden = new Set();
    for (const service of SERVICES) {
      const database = new Database({ url: urlOf(service), connectionsMax: 1 });
      onTestFinished(() => database.close());
      for (const { name } of tables.filter((table) => table.name.startsWith(`${schemaOf(service)}.`))) {
        const others = statement(`SELECT FROM ${name} WHERE tenant_id IS DISTINCT FROM 'globex'`);
        if ((await database.run(others)).length > 0) hidden.add(service);
        expect(await database.for({ tenantId: 'globex' }).run(others), `${name}`).toEqual([]);
        await expect(database.run(statement(`DROP POLICY own_rows ON ${name}`))).rejects.toThrow(
          'must be owner',
        );
      }
    }
    expect([...hidden]).toEqual(
      expect.arrayContaining(['tenant-config', 'router', 'outbound-sender', 'dlq-inspector']),
    );
  });

  it('erase a tenant, and were never short of a right', async () => {
    const { relevo } = context;
    await relevo.apply({ tenants: [{ id: 'acme' }] }, '?prune=true');
    await completed(relevo, (await relevo.api('POST', '/v1/tenants/acme/erase', { confirm: 'acme' })).body);
    const lines = relevo.processes.flatMap((process) => process.lines);
    expect(lines.filter((line) => /permission denied|must be owner/.test(line))).toEqual([]);
  });

  it('cannot migrate, or serve as another, and say why', async () => {
    const { relevo } = context;
    const DATABASE_URL = urlOf('router');
    expect(await relevo.cli(['migrate'], { DATABASE_URL })).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("migrate as the user that owns Relevo's schemas"),
    });
    const stray = await relevo.launch(['dlq-inspector'], { DATABASE_URL });
    await until('it names the schema', () =>
      stray.lines.some((line) => line.includes('permission denied for schema dlq_inspector')),
    );
    await expect.poll(() => stray.readiness()).toMatchObject({ ready: false, checks: { postgres: false } });
  });
});
