import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import { Readable } from 'node:stream';
import { beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { LIMITS } from '#contracts';
import { openLink, sealLink } from '#media';
import { Keyring, LocalKey } from '#secrets';
import { nextSnowflake } from '../apps/simulator/src/discord/snowflake.js';
import { credentialsOf, range } from './support/bots.js';
import { useInstallation } from './support/fixture.js';
import type { HandlerServer } from './support/handler-server.js';
import { ONE_PROCESS } from './support/installation.js';
import { until } from './support/until.js';

const context = useInstallation(ONE_PROCESS);
const bytes = randomBytes(300_000);
let handler: HandlerServer;

beforeAll(async () => {
  handler = await context.relevo.handler(() => undefined);
});

const addBot = (channel, bot = {}) =>
  context.relevo.addBot(channel, { routes: [{ http: handler.action }], bot });
const bodyOf = async (response: Response) => Buffer.from(await response.arrayBuffer());

/** The handler's call for what `act` sends. */
async function callFor(act: () => unknown) {
  const before = handler.calls.length;
  act();
  return until('the handler is called', () => handler.calls[before]);
}

/** A server of the test's own. Returns its origin. */
async function serve(listener: RequestListener, host = '127.0.0.1') {
  const server = createServer(listener);
  onTestFinished(() => server.close().closeAllConnections());
  await once(server.listen(0, host), 'listening');
  return `http://${host}:${server.address().port}`;
}

/** The link that a handler gets for a Discord upload at `url`. */
async function linkTo(bot, url: string, fields = {}) {
  const id = nextSnowflake();
  const data = {
    name: 'scan',
    resolved: { attachments: { 1: { id: '1', filename: 'a.html', content_type: 'text/html', url } } },
  };
  const { event } = await callFor(() =>
    bot.post({ id, type: 2, token: id, channel_id: '2', user: { id: '2' }, data, ...fields }),
  );
  return event.attachments[0].url;
}

const attachment = { kind: 'document', bytes, name: 'año.pdf', mimeType: 'application/pdf' } as const;

it.each(['telegram', 'discord', 'whatsapp'])(
  'streams a file from %s, and shows no one the token',
  async (channel) => {
    const bot = await addBot(channel);
    const call = await callFor(() => bot.say({ user: '15550001', attachment }));
    const [file] = call.event.attachments;
    expect(file).toMatchObject({ kind: 'document', name: 'año.pdf', mime_type: 'application/pdf' });

    const response = await fetch(file.url);
    expect((await bodyOf(response)).equals(bytes)).toBe(true);
    const head = await fetch(file.url, { method: 'HEAD' });
    for (const { headers } of [response, head]) {
      expect(Object.fromEntries(headers)).toMatchObject({
        'content-type': 'application/pdf',
        'content-disposition': expect.stringContaining("UTF-8''a%C3%B1o.pdf"),
      });
    }

    bot.revokeToken();
    const revoked = await fetch(file.url);
    // Discord's files need no token while their URL lasts.
    expect(revoked.status).toBe(channel === 'discord' ? 200 : 502);

    const [process] = context.relevo.processes;
    const isOfLink = ({ bot_id, message }) => bot_id === bot.name && message === 'media requested';
    await expect.poll(() => process.logs.filter(isOfLink).length).toBeGreaterThanOrEqual(3);
    const logs = process.lines.join('\n');
    const opened = Buffer.from(file.url.split('.').at(-1), 'base64url').toString('latin1');
    const shown = JSON.stringify([call, [...response.headers], await revoked.text(), opened, logs]);
    expect(shown).not.toContain(bot.token ?? bot.numbers[0].accessToken);
    expect(opened).not.toContain(bot.name);
    expect(logs).not.toContain('/media/v1/v1');
  },
);

it("fetches a Discord message again once its file's URL has expired", async () => {
  const bot = await context.relevo.addBot('discord', {
    routes: [{ when: { type: 'message' }, http: handler.action }],
    simulator: { webhookUrl: undefined, mediaUrlLifetimeMs: 4000 },
    bot: { gateway: true },
  });
  await expect.poll(() => bot.gateway.connectedShards).toEqual([0]);
  const { event } = await callFor(() =>
    bot.gateway.write({ user: '1', text: '', attachments: [attachment] }),
  );
  await expect
    .poll(async () => (await fetch(event.raw.attachments[0].url)).status, { interval: 200 })
    .toBe(404);
  expect((await bodyOf(await fetch(event.attachments[0].url))).equals(bytes)).toBe(true);
});

describe('a link', () => {
  it('is refused once it is altered or expired, or its guild has passed to another tenant', async () => {
    const { relevo } = context;
    const [owner, bot] = [await addBot('discord'), await addBot('discord')];
    const giveGuildTo = ({ name }) =>
      relevo.apply({ bots: [{ ...credentialsOf(bot), tenant: bot.name, guilds: { 5: name } }] });
    await giveGuildTo(owner);
    const url = await linkTo(bot, await serve((_, response) => response.end('file')), { guild_id: '5' });
    const statusOf = async (target: string) => (await fetch(target)).status;
    expect(await statusOf(url)).toBe(200);

    const [base, sealed] = url.split('/media/v1/');
    const keyring = new Keyring([new LocalKey('', Buffer.from(relevo.env.RELEVO_MASTER_KEY, 'base64'))]);
    const keys = await keyring.unlock(await relevo.sql('SELECT * FROM tenant_config.data_keys'));
    const otherKeys = await keyring.unlock(await keyring.create([null], keyring.current));
    const link = openLink(keys, sealed);
    const forgeries = [
      url.slice(0, -4),
      `${base}/media/v1/`,
      `${base}/media/1`,
      base + sealLink(otherKeys, link),
      `${base}/media/v1/${keys.seal(JSON.stringify(link), 'a stored secret', null)}`,
    ];
    expect(await Promise.all(forgeries.map(statusOf))).toEqual(forgeries.map(() => 404));
    expect(await statusOf(base + sealLink(keys, { ...link, expires_at_ms: Date.now() }))).toBe(410);

    await giveGuildTo(bot);
    expect(await statusOf(url)).toBe(404);
  });

  it('passes on a range, and serves a page as a file to save', async () => {
    const origin = await serve(({ headers }, response) =>
      response.writeHead(206, { 'content-range': 'bytes 2-4/10', 'set-cookie': 'a=b' }).end(headers.range),
    );
    const response = await fetch(await linkTo(await addBot('discord'), origin), {
      headers: { range: 'bytes=2-4' },
    });
    expect([response.status, await response.text(), response.headers.get('set-cookie')]).toEqual([
      206,
      'bytes=2-4',
      null,
    ]);
    expect(Object.fromEntries(response.headers)).toMatchObject({
      'content-range': 'bytes 2-4/10',
      'content-type': 'application/octet-stream',
      'content-disposition': expect.stringMatching(/^attachment; filename="a.html"/),
      'x-content-type-options': 'nosniff',
      'content-security-policy': expect.stringContaining('sandbox'),
    });
  });

  it('reaches no private address that the operator has not allowed', async () => {
    let requests = 0;
    const origin = await serve((_, response) => response.end(`${++requests}`), '127.0.0.2');
    const response = await fetch(await linkTo(await addBot('discord'), origin));
    expect([response.status, requests]).toEqual([502, 0]);
    expect((await response.json()).detail).toContain('may not fetch');
  });

  it.each([
    [404, {}, 404],
    [500, {}, 502],
    [302, { location: '/' }, 502],
    [200, { 'content-length': LIMITS.mediaBytes + 1 }, 413],
  ])("turns the platform's %i with %j into %i", async (status, headers, expected) => {
    const origin = await serve((_, response) => response.writeHead(status, headers).end());
    expect((await fetch(await linkTo(await addBot('discord'), origin))).status).toBe(expected);
  });

  it('asks WhatsApp for another URL after a 404, and does not keep asking once it is refused', async () => {
    const paths: string[] = [];
    const api_root = await serve(({ url }, response) => {
      // tenant-config asks about the number and its templates too.
      if (!/^\/(v26.0\/5\b|file)/.test(url)) return void response.writeHead(404).end();
      paths.push(url.replace(/\?.*/, ''));
      if (paths.length > 4) response.writeHead(401).end();
      else if (url.startsWith('/v26.0/'))
        response.end(JSON.stringify({ url: `${api_root}/file/${paths.length}` }));
      else response.writeHead(url === '/file/1' ? 404 : 200).end('file');
    });
    const bot = await addBot('whatsapp', { api_root });
    const messages = [{ id: 'wamid.1', from: '1', type: 'image', image: { id: '5' } }];
    const value = { metadata: { phone_number_id: bot.numbers[0].phoneNumberId }, messages };
    const { event } = await callFor(() => bot.post({ entry: [{ changes: [{ field: 'messages', value }] }] }));

    for (const status of [200, 502, 502]) expect((await fetch(event.attachments[0].url)).status).toBe(status);
    expect(paths).toEqual(['/v26.0/5', '/file/1', '/v26.0/5', '/file/3', '/v26.0/5']);
  });
});

describe('a download', () => {
  /** Serves a file with no end, as fast as it is taken. */
  async function serveEndlessly() {
    const upstream = { origin: '', open: 0, sentBytes: 0 };
    upstream.origin = await serve((_, response) => {
      upstream.open += 1;
      response.on('close', () => (upstream.open -= 1));
      new Readable({
        read() {
          upstream.sentBytes += bytes.length;
          this.push(bytes);
        },
      }).pipe(response);
    });
    return upstream;
  }

  it('goes no faster than its caller reads, and stops when the caller leaves', async () => {
    const upstream = await serveEndlessly();
    const url = await linkTo(await addBot('discord'), upstream.origin);
    const response = await fetch(url);
    const counts: number[] = [];
    await until(
      'the platform is held back',
      () => counts.push(upstream.sentBytes) > 10 && counts.at(-10) === upstream.sentBytes,
    );
    expect(upstream.sentBytes).toBeLessThan(LIMITS.mediaBytes / 8);
    await response.body.cancel();
    await expect.poll(() => upstream.open).toBe(0);

    expect((await fetch(url, { method: 'HEAD' })).status).toBe(200);
    await expect.poll(() => upstream.open).toBe(0);
    expect(upstream.sentBytes).toBeLessThan(LIMITS.mediaBytes / 4);
  });

  it('does not look whole when the platform breaks off', async () => {
    let breakOff;
    const origin = await serve((_, response) => {
      response.write('half');
      breakOff = () => response.destroy();
    });
    const response = await fetch(await linkTo(await addBot('discord'), origin));
    breakOff();
    await expect(bodyOf(response)).rejects.toThrow('terminated');
  });

  it("waits its turn only behind its own tenant's", async () => {
    let waiting = 0;
    const origin = await serve(({ url }, response) => (url === '/quick' ? response.end() : (waiting += 1)));
    const [busy, other] = [await addBot('discord'), await addBot('discord')];
    const [slow, quick] = [await linkTo(busy, `${origin}/slow`), await linkTo(busy, `${origin}/quick`)];
    const callers = range(LIMITS.mediaDownloadsPerTenant).map(() => new AbortController());
    for (const { signal } of callers) fetch(slow, { signal }).catch(() => undefined);
    await expect.poll(() => waiting).toBe(callers.length);

    expect((await fetch(quick)).status).toBe(429);
    expect((await fetch(await linkTo(other, `${origin}/quick`))).status).toBe(200);
    for (const caller of callers) caller.abort();
    await expect.poll(async () => (await fetch(quick)).status).toBe(200);
  });
});
