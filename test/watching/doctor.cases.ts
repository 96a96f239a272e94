import { randomBytes } from 'node:crypto';
import { describe, expect, it } from 'vitest';
import { createDatabase, query, withRedis } from '../support/clean-slate.js';
import { until } from '../support/until.js';
import { context } from './shared.js';

async function doctor(env = {}, ...flags: string[]) {
  // The process gives its probe under a second, and no case here takes Postgres from it.
  const { code, stdout, stderr } = await until('the process has Postgres', async () => {
    const run = await context.relevo.cli(['doctor', '--json', ...flags], env);
    return !run.stdout.includes('the process lacks postgres') && run;
  });
  const { data } = JSON.parse(stdout);
  const faults = data.filter(({ status }) => status === 'problem' || status === 'warning');
  expect(faults.filter(({ fix }) => !fix)).toEqual([]);
  return { code, data, output: stdout + stderr, problems: data.filter(({ status }) => status === 'problem') };
}

const changed = (url: string, parts: Partial<URL>) => Object.assign(new URL(url), parts).href;
const saying = (text: string) => expect.stringContaining(text);

describe('relevo doctor', () => {
  it('finds no problem in a sound installation, and checks every part of it', async () => {
    const { relevo } = context;
    const bot = await relevo.addBot('telegram');
    const { code, data, problems, output } = await doctor();
    expect({ code, problems }).toEqual({ code: 0, problems: [] });
    expect(data.map(({ section, subject }) => `${section} ${subject}`)).toEqual(
      expect.arrayContaining([
        'postgres migrations',
        'postgres clock',
        'rabbitmq shards',
        'rabbitmq alarms',
        'redis version',
        'secrets RELEVO_MASTER_KEY',
        'api readiness',
        'api dlq-inspector',
        `bots ${bot.name}`,
      ]),
    );
    const { RELEVO_ADMIN_TOKEN, RELEVO_MASTER_KEY } = relevo.env;
    for (const secret of [RELEVO_ADMIN_TOKEN, RELEVO_MASTER_KEY, bot.token])
      expect(output).not.toContain(secret);
  });

  it("warns of a clock that is not Postgres's", async () => {
    const ahead = 'const now = Date.now; Date.now = () => now() + 60_000;';
    const { data } = await doctor({
      NODE_OPTIONS: `--import data:text/javascript,${encodeURIComponent(ahead)}`,
    });
    expect(data).toContainEqual(expect.objectContaining({ subject: 'clock', status: 'warning' }));
  });

  it('names each wrong password and the wrong token, and prints none', async () => {
    const { amqp, database, redis } = context.relevo.urls;
    const password = randomBytes(12).toString('hex');
    const { code, problems, output } = await doctor({
      DATABASE_URL: changed(database, { password }),
      AMQP_URL: changed(amqp, { password }),
      REDIS_URL: changed(redis, { password }),
      RELEVO_TOKEN: password,
    });
    expect(code).toBe(1);
    expect(problems.map(({ fix }) => fix)).toEqual([
      'Correct the user and password in DATABASE_URL',
      'Correct the user and password in AMQP_URL',
      'Correct the user and password in REDIS_URL',
      saying('Set RELEVO_TOKEN'),
    ]);
    expect(output).not.toContain(password);
  });

  it('finds a wrong master key, a wrong number of shards and a revoked bot', async () => {
    const { relevo } = context;
    const bot = await relevo.addBot('telegram', { bot: { token: `1234567:${'x'.repeat(35)}` } });
    const { problems } = await doctor({
      RELEVO_MASTER_KEY: randomBytes(32).toString('base64'),
      RELEVO_SHARDS: '5',
    });
    expect(problems).toMatchObject([
      { subject: 'shards', fix: saying('RELEVO_SHARDS=2') },
      { subject: 'master key' },
      { section: 'bots', subject: bot.name, detail: saying('token') },
    ]);
    await relevo.api('DELETE', `/v1/bots/${bot.name}`);
  });

  it('finds missing migrations and a wrong virtual host', async () => {
    const { amqp, database } = context.relevo.urls;
    const env = {
      DATABASE_URL: await createDatabase(database),
      AMQP_URL: changed(amqp, { pathname: '/typo' }),
    };
    expect((await doctor(env, '--no-bots')).problems).toMatchObject([
      { subject: 'migrations', fix: 'Run "relevo migrate"' },
      { section: 'rabbitmq', fix: saying('virtual host') },
    ]);
  });

  it('finds a user that bypasses row security, unless it owns the database', async () => {
    const url = await createDatabase(context.relevo.urls.database);
    const name = `user_${randomBytes(4).toString('hex')}`;
    await query(url, `CREATE ROLE ${name} LOGIN PASSWORD '${name}' BYPASSRLS`);
    const env = { DATABASE_URL: changed(url, { username: name, password: name }) };
    const subjects = async () => (await doctor(env, '--no-bots')).problems.map(({ subject }) => subject);
    expect(await subjects()).toEqual(['row security', 'migrations']);
    await query(url, `ALTER DATABASE ${new URL(url).pathname.slice(1)} OWNER TO ${name}`);
    expect(await subjects()).toEqual(['migrations']);
  });

  it('names what an ACL user of Redis lacks', async () => {
    const { redis } = context.relevo.urls;
    const name = `user_${randomBytes(4).toString('hex')}`;
    const rightsWith = async (...rules: string[]) => {
      await withRedis(redis, (client) =>
        client.acl('SETUSER', name, 'on', `>${name}`, '~relevo:*', ...rules),
      );
      const { data } = await doctor(
        { REDIS_URL: changed(redis, { username: name, password: name }) },
        '--no-bots',
      );
      return data
        .filter(({ section }) => section === 'redis')
        .map(({ status, subject }) => `${status} ${subject}`);
    };
    expect(await rightsWith('+@all', '-@dangerous')).toEqual(['warning rights']);
    expect(await rightsWith('+info', '-time')).toEqual(
      expect.arrayContaining(['problem rights', 'ok version']),
    );
  });

  it("checks only a tenant's own bots for its key, away from any service", async () => {
    const { relevo } = context;
    const bot = await relevo.addBot('telegram');
    const { key } = await relevo.keyFor(bot.name, ['manage']);
    const unset = Object.fromEntries(Object.keys(relevo.env).map((name) => [name, undefined]));
    const { code, data } = await doctor({ ...unset, RELEVO_TOKEN: key });
    expect(code).toBe(0);
    expect(data).toContainEqual(expect.objectContaining({ section: 'postgres', status: 'skipped' }));
    const subjects = data.filter(({ section }) => section === 'bots').map(({ subject }) => subject);
    expect(new Set(subjects)).toEqual(new Set([bot.name]));
  });
});
