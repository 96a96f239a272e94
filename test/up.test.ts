import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, readFileSync, renameSync, statSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { findFreePort } from '#local-infra';
import { Simulator } from '../apps/simulator/src/index.js';
import { isAlive } from '../libs/local-infra/src/processes/process-table.js';
import { descendantsOf } from '../libs/local-infra/test/support/sandbox.js';
import { withChannel } from './support/clean-slate.js';
import { ask } from './support/exchanges.js';
import { HandlerServer } from './support/handler-server.js';
import { LocalRun } from './support/local-run.js';
import { reservePort } from './support/ports.js';
import { useScratchFolder } from './support/scratch-folder.js';

const folder = useScratchFolder();
const simulator = await Simulator.start();
const ownBot = simulator.telegram.addBot();
const appliedBot = simulator.telegram.addBot();
const handler = await HandlerServer.start(({ state }) => {
  const count = Number(state.count ?? 0) + 1;
  return { replies: [{ text: `message number ${count}` }], state: { count } };
});
// Not a reserved one, since Relevo moves to its neighbour.
const busyPort = await findFreePort();
const squatter = createServer((socket) => socket.destroy());
await once(squatter.listen(busyPort, '127.0.0.1'), 'listening');

let run: LocalRun;

async function start(env: Record<string, string> = {}, flags: string[] = []) {
  run = new LocalRun(
    folder.path,
    {
      PORT: `${busyPort}`,
      METRICS_PORT: `${await reservePort()}`,
      TELEGRAM_API_ROOT: simulator.roots.telegram,
      DISCORD_API_ROOT: simulator.roots.discord,
      WHATSAPP_API_ROOT: simulator.roots.whatsapp,
      ...env,
    },
    flags,
  );
  await run.ready();
}

afterAll(async () => {
  await run?.interrupt();
  squatter.close();
  await Promise.all([simulator.stop(), handler.stop()]);
});

const localFile = (name: string) => join(folder.path, '.relevo', name);
const readLocal = (name: string) => JSON.parse(readFileSync(localFile(name), 'utf8'));

async function expectCleanStop() {
  const started = descendantsOf(run.pid);
  expect(started.length).toBeGreaterThanOrEqual(3);
  expect(await run.interrupt()).toBe(0);
  expect(started.filter(isAlive)).toEqual([]);
  expect(existsSync(localFile('running.json'))).toBe(false);
  // A stall of a busy machine is enough for that warning.
  const lines = run.output.split('\n').filter((line) => !line.includes('reaching Redis is failing'));
  expect(lines.filter((line) => /"level":"(warn|error)"/.test(line))).toEqual([]);
}

describe('a first start', () => {
  beforeAll(() => start({ TELEGRAM_TOKEN: ownBot.token }));

  it('prints a reply from each platform', () => {
    for (const channel of ['telegram', 'discord', 'whatsapp'])
      expect(run.output).toMatch(new RegExp(`${channel} +/start +→ +Hello, Ana! .*${channel}`));
  });

  it('shows a subscription and a ticket', () => {
    expect(run.output).toMatch(/\/subscribe +→ +You will get our news.*\n.*a broadcast +→ +News for all/);
    expect(run.output).toMatch(
      /\/human +→ +A person will.*\n.*an agent replies +→ +Hello from support.*\n.*closes it +→ +The ticket is closed/,
    );
  });

  it('moves off a busy port, and prints the address that works', async () => {
    expect(run.output).toContain(`Port ${busyPort} is busy`);
    const [, url] = /running at (http:\/\/127\.0\.0\.1:\d+)/.exec(run.output) ?? [];
    expect((await fetch(`${url}/readyz`)).status).toBe(200);
  });

  it('keeps its secrets from other users, and off the screen but for the link that signs in', () => {
    const { admin_token, master_key } = readLocal('secrets.json');
    const shown = run.output.replace(`/console/#token=${admin_token}\n`, '');
    expect([admin_token, master_key, ownBot.token].filter((secret) => shown.includes(secret))).toEqual([]);
    for (const name of ['secrets.json', 'running.json'])
      expect(statSync(localFile(name)).mode & 0o077).toBe(0);
  });

  it('tells a worker where the broker is', async () => {
    const queue = await withChannel(readLocal('running.json').amqp_url, (channel) =>
      channel.checkQueue('relevo.dead'),
    );
    expect(queue.consumerCount).toBe(1);
  });

  it.concurrent('answers the bot of TELEGRAM_TOKEN by polling', async () => {
    expect(run.output).toContain(`@${ownBot.username}`);
    expect(await ask(ownBot, { user: 7, text: 'hello' })).toBe('You said: hello');
  });

  it.concurrent('talks to relevo chat, buttons included', async () => {
    expect(await run.cli(['chat', '--channel', 'discord', '--language', 'es'], '/start\n#1\n')).toMatchObject(
      {
        code: 0,
        stdout: expect.stringMatching(/¡Hola.*\[#1 ¿Cómo funciona\?\].*Tu mensaje se verificó/s),
      },
    );
  });

  it.concurrent('is found sound by relevo doctor, with no setting given', async () => {
    const { code, stdout } = await run.cli(['doctor']);
    expect({ code, stdout }).toEqual({
      code: 0,
      stdout: expect.stringMatching(/ok +my-telegram .*0 problems, 0 warnings, 1 skipped/s),
    });
  });

  it.concurrent('refuses a second start in the same folder', async () => {
    expect(await run.cli(['up'])).toMatchObject({ code: 1, stderr: expect.stringContaining(`${run.pid}`) });
  });

  it("takes one's own logic from relevo apply, with no address or token given", async () => {
    const bot = {
      id: 'applied',
      channel: 'telegram',
      tenant: 'demo',
      mode: 'polling',
      token: appliedBot.token,
    };
    folder.write(
      'own.json',
      JSON.stringify({ tenants: [{ id: 'demo', routes: [{ http: handler.action }] }], bots: [bot] }),
    );
    expect(await run.cli(['apply', '-f', 'own.json'])).toMatchObject({ code: 0 });
    expect((await run.cli(['chat'], 'hi\n')).stdout).toContain('message number 1');
  });

  it('is backed up with no setting given, and says how to restore over its data', async () => {
    expect(await run.cli(['backup', 'first.dump'])).toMatchObject({ code: 0 });
    expect(await run.cli(['restore', 'first.dump'])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('move .relevo/postgres away and run "relevo up --restore FILE"'),
    });
  });

  it('leaves no process after Ctrl-C', () => expectCleanStop());
});

describe('a second start, with --jaeger', () => {
  const ownToken = randomUUID();
  beforeAll(() => start({ RELEVO_ADMIN_TOKEN: ownToken }, ['--jaeger']));

  it('does not print an admin token that it was given', () => {
    expect(run.output).toContain('/console/  (sign in with your RELEVO_ADMIN_TOKEN)');
    expect(run.output).not.toContain(ownToken);
  });

  it("finds the playground's handler on its new port", async () => {
    expect((await run.cli(['chat', '--bot', 'playground-whatsapp'], 'hi\n')).stdout).toContain(
      'The handler got: hi',
    );
  });

  it("has the demo's traces in the Jaeger whose address it prints", async () => {
    const [, url] = /traces at (http:\/\/127\.0\.0\.1:\d+)/.exec(run.output) ?? [];
    const find = async (path: string) => (await (await fetch(`${url}/api/${path}`)).json()).data ?? [];
    const traces = async () =>
      Promise.all((await find('services')).map((service: string) => find(`traces?service=${service}`)));
    await expect.poll(async () => JSON.stringify(await traces())).toMatch(/"key":"tenant_id"[^}]*"demo"/);
  });

  it('leaves out the scenes whose routes are gone', () => {
    expect(run.output).not.toMatch(/\/(subscribe|human) +→/);
  });

  it("still has one's own logic, its secret and the conversation's state", async () => {
    expect((await run.cli(['chat'], 'hi\n')).stdout).toContain('message number 2');
  });

  it('drops the bot of a TELEGRAM_TOKEN that is no longer set', async () => {
    const { url, admin_token } = readLocal('running.json');
    const { data } = await (
      await fetch(`${url}/v1/bots`, { headers: { authorization: `Bearer ${admin_token}` } })
    ).json();
    expect(data.map(({ id }) => id)).toEqual([
      'applied',
      ...['demo', 'playground'].flatMap((tenant) =>
        ['discord', 'telegram', 'whatsapp'].map((channel) => `${tenant}-${channel}`),
      ),
    ]);
  });

  it('leaves no process after Ctrl-C', () => expectCleanStop());
});

describe('once it has stopped', () => {
  it.concurrent.each([
    ['backup', 'where "relevo up" is running'],
    ['restore', '"relevo up --restore FILE"'],
  ])('relevo %s says where to find a database', async (command, advice) => {
    expect(await run.cli([command, 'other.dump'])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining(advice),
    });
  });
});

describe('a third start, with --restore', () => {
  beforeAll(() => {
    renameSync(localFile('postgres'), localFile('postgres.old'));
    // A public URL makes a chore due at once for the backup's Telegram bots, as time would.
    const env = { TELEGRAM_TOKEN: appliedBot.token, RELEVO_PUBLIC_URL: 'https://relevo.test' };
    return start(env, ['--restore', 'first.dump']);
  });

  it('goes on from the instant of the backup', async () => {
    expect((await run.cli(['chat'], 'hi\n')).stdout).toContain('message number 2');
  });

  it('leaves a TELEGRAM_TOKEN to the bot that has it already', async () => {
    expect(run.output).toMatch(/TELEGRAM_TOKEN was not added to the demo: .*applied/);
    expect((await run.cli(['bots', 'list'])).stdout).not.toContain('my-telegram');
    expect(await ask(appliedBot, { user: 7, text: 'hello' })).toBe('message number 1');
  });

  it("takes a bot of one's own that is called my-telegram", async () => {
    const bot = {
      id: 'my-telegram',
      channel: 'telegram',
      tenant: 'mine',
      mode: 'polling',
      token: ownBot.token,
    };
    folder.write('mine.json', JSON.stringify({ tenants: [{ id: 'mine' }], bots: [bot] }));
    expect(await run.cli(['apply', '-f', 'mine.json'])).toMatchObject({ code: 0 });
  });

  it('does not warn of the simulator that the backup names', () => expectCleanStop());
});

describe('a start after one whose simulated bots polled', () => {
  beforeAll(() => start());

  it("leaves one's own my-telegram alone", async () => {
    expect((await run.cli(['bots', 'list'])).stdout).toMatch(/my-telegram .*mine/);
  });

  it('does not warn of the simulator that is gone', () => expectCleanStop());
});
