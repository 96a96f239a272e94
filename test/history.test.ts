import { describe, expect, it } from 'vitest';
import { credentialsOf, range } from './support/bots.js';
import { ask, eventsAt } from './support/exchanges.js';
import { useInstallation } from './support/fixture.js';
import { Respond } from './support/handler-server.js';
import { ONE_PROCESS } from './support/installation.js';
import { reservePort } from './support/ports.js';
import { until } from './support/until.js';

// No exporter is set, so no message here is sampled.
const context = useInstallation(ONE_PROCESS);

const user = 15550001;
const ID = /[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}/g;
const TIME = /\d{4}-\d\d-\d\dT[\d:.]+Z/g;

/** Runs `relevo trace` until it says `expected`, since records are committed just after what the test can see. */
function traceSaying(expected: string, ...args: unknown[]) {
  return until(`relevo trace says "${expected}"`, async () => {
    const { stdout } = await context.relevo.cli(['trace', ...args.map(String)]);
    return stdout.includes(expected) && stdout;
  }) as Promise<string>;
}

function linesOf(output: string) {
  return output.replace(ID, 'ID').replace(TIME, 'TIME').replace(/ +/g, ' ').trimEnd().split('\n');
}

describe('relevo trace', () => {
  it('tells the same story for the id of the trace, the event, the reply and the chat', async () => {
    const { relevo } = context;
    const handler = await relevo.handler(() =>
      handler.calls.length === 1 ? new Respond(503, 'busy\u001b[2J') : { replies: [{ text: 'done' }] },
    );
    const bot = await relevo.addBot('telegram', { routes: [{ name: 'orders', http: handler.action }] });
    bot.say({ user, group: -100123, text: 'hi' });
    const [{ id, trace_id, chat }] = await eventsAt(handler);
    const story = await traceSaying('The platform took', trace_id.toUpperCase());

    expect(linesOf(story)).toEqual([
      `Trace ${trace_id}, tenant ${bot.name}, bot ${bot.name}, chat ${chat.id}`,
      ' TIME ingest received an event of type message',
      ' TIME router queued event ID',
      expect.stringMatching(
        /^ TIME router attempt 1 failed: handler_http_503: the handler answered 503: .?busy\\u001b/,
      ),
      ` TIME router route ${bot.name}/orders answered with 1 message`,
      ' TIME outbound-sender queued message ID',
      ' TIME outbound-sender sent message ID',
      'The platform took 1 message.',
    ]);
    for (const other of [id, story.match(ID)!.at(-1)!, chat.id, handler.calls[0].headers.traceparent])
      expect((await relevo.cli(['trace', other as string])).stdout).toBe(story);
    const { data } = JSON.parse((await relevo.cli(['trace', id, '--json'])).stdout);
    expect(data).toMatchObject([
      { trace_id, events: [{ id, status: 'handled' }], messages: [{ event_id: id, status: 'sent' }] },
    ]);
  });

  it('says that no route matched, or that the route gave no reply', async () => {
    const handler = await context.relevo.handler(() => ({}));
    const bot = await context.relevo.addBot('telegram', {
      routes: [{ when: { command: 'go' }, http: handler.action }],
    });
    for (const text of ['hello', '/go']) await bot.say({ user, text }).accepted;
    const verdicts = linesOf(await traceSaying('gave none', user, '--bot', bot.name)).filter((line) =>
      line.startsWith('No reply'),
    );
    expect(verdicts).toEqual([
      "No reply: none of the tenant's routes matches the event.",
      `No reply: route ${bot.name}/#0 handled the event and gave none.`,
    ]);
    expect(await traceSaying('gave none', user, '--bot', bot.name, '--limit', 1)).not.toContain('matches');
  });

  it('names the handler that has not answered, and the event that another is behind', async () => {
    const handler = await context.relevo.handler(() => new Promise(() => undefined));
    const bot = await context.relevo.addBot('telegram', { routes: [{ http: handler.action }] });
    for (const text of ['one', 'two']) await bot.say({ user, text }).accepted;
    const [first] = await eventsAt(handler);

    const output = await traceSaying('is behind', user, '--tenant', bot.name);
    expect(output.split('\n').filter((line) => line.startsWith('Not yet'))).toEqual([
      `Not yet: the event waits for an answer from route ${bot.name}/#0.`,
      `Not yet: the event is behind ${first.id}, which waits for an answer from route ${bot.name}/#0.`,
    ]);
  });

  it('says that a handler is down', async () => {
    const http = {
      ...(await context.relevo.handler(() => ({}))).action,
      url: `http://127.0.0.1:${await reservePort()}/`,
    };
    const bot = await context.relevo.addBot('telegram', { routes: [{ http }] });
    await bot.say({ user, text: 'hi' }).accepted;
    expect(await traceSaying('to recover', user, '--bot', bot.name)).toContain('(handler_unreachable: ');
  });

  it('says until when a send waits for a rate limit', async () => {
    const bot = await context.relevo.addBot('telegram');
    bot.inject({ fault: { kind: 'throttle', retryAfterSeconds: 600 } });
    const { body } = await context.relevo.send(bot, { chat_id: user, text: 'hi' });
    expect(linesOf(await traceSaying('rate limit', body.id)).at(-1)).toBe(
      `Not yet: the message waits for the rate limit of bot ${bot.name}, until TIME (throttled: the platform asked for a pause).`,
    );
  });

  it('leads to a dead letter, and follows its replay', async () => {
    const { relevo } = context;
    const bot = await relevo.addBot('telegram');
    bot.inject({
      fault: {
        kind: 'refusal',
        status: 400,
        body: { ok: false, description: 'Bad Request: chat not found' },
      },
    });
    bot.say({ user, text: 'confidential' });
    const [{ id, trace_id, reason }] = await relevo.deadLetters(bot);
    expect(await traceSaying(`relevo dlq retry ${id}`, id)).toContain(
      `Failed in outbound-sender (${reason}: `,
    );

    expect(await traceSaying(id, trace_id, '--json')).not.toContain('confidential');

    await relevo.api('POST', `/v1/dead-letters/${id}/retry`);
    expect(linesOf(await traceSaying('The platform took', trace_id)).slice(-4)).toEqual([
      ` TIME outbound-sender made a dead letter: ${reason}`,
      ' TIME outbound-sender queued message ID, replay 1',
      ' TIME outbound-sender sent message ID',
      'The platform took 1 message.',
    ]);
  });

  it('finds a WhatsApp user who got no reply by their phone number', async () => {
    const bot = await context.relevo.addBot('whatsapp', { routes: [] });
    await bot.say({ user, text: 'hi' }).accepted;
    expect(await traceSaying('No reply', '+1 555-0001', '--bot', bot.name)).toContain('matched no route');
  });

  it("finds a send to a channel's username as it was typed", async () => {
    const bot = await context.relevo.addBot('telegram');
    const { body } = await context.relevo.send(bot, { chat_id: '@MyChannel', text: 'news' });
    expect(await traceSaying('queued message', '@MyChannel')).toContain(body.id);
  });

  it('tells of an event that reached no tenant', async () => {
    const { relevo } = context;
    const bot = relevo.simulate('whatsapp');
    const numbers = [
      { phone_number_id: '1', business_account_id: '2', access_token: 'other', tenant: 'owner' },
    ];
    await relevo.apply({
      tenants: [{ id: 'owner' }],
      bots: [{ ...credentialsOf(bot), tenant: 'owner', numbers }],
    });
    bot.say({ user, text: 'hi' });
    const [{ trace_id, reason }] = await relevo.deadLetters(bot);
    expect(linesOf(await traceSaying('Failed in ingest', trace_id)).slice(0, 2)).toEqual([
      `Trace ${trace_id}, bot ${bot.name}`,
      ` TIME ingest made a dead letter: ${reason}`,
    ]);
  });

  it('says where else to look when there is no record, and refuses what is no id', async () => {
    const unknown = await context.relevo.cli(['trace', '0'.repeat(32)]);
    expect([unknown.code, unknown.stderr]).toEqual([
      1,
      expect.stringContaining('still in the spool or the broker'),
    ]);
    const nonsense = await context.relevo.cli(['trace', 'no id']);
    expect([nonsense.code, nonsense.stderr]).toEqual([
      2,
      expect.stringContaining('is not the id of a trace'),
    ]);
  });
});

describe('the history API', () => {
  it.each(['events', 'messages'])("pages through a chat's %s, newest first", async (noun) => {
    const { relevo } = context;
    const bot = await relevo.addBot('whatsapp', { routes: [{ reply: { text: '{{trace_id}}' } }] });
    bot.sayAll(range(7).map(() => ({ user, text: 'hi' })));
    await until('all are answered', () => bot.sentCount === 7);

    const traceIds = [];
    let cursor = '';
    do {
      const { body } = await relevo.api(
        'GET',
        `/v1/${noun}?chat_id=${user}&bot_id=${bot.name}&limit=3&cursor=${cursor}`,
      );
      traceIds.push(...body.data.map(({ trace_id }) => trace_id));
      cursor = body.next_cursor;
    } while (cursor);
    expect(traceIds).toEqual(bot.sent.map(({ text }) => text).reverse());
  });

  it('shows one event by its id, and keeps to the tenant that was asked for', async () => {
    const { relevo } = context;
    const bot = await relevo.addBot('telegram', { routes: [{ reply: { text: '{{id}}' } }] });
    const id = await ask(bot, { user, text: 'hi' });
    expect((await relevo.api('GET', `/v1/events/${id}`)).body).toMatchObject({
      id,
      status: 'handled',
      replies: 1,
      chat_id: `${user}`,
    });
    expect((await relevo.api('GET', `/v1/events?id=${id}&tenant_id=other`)).body.data).toEqual([]);
  });

  it.each([
    ['', 'give one of id, trace_id, chat_id'],
    ['trace_id=xyz', 'must be 32 hexadecimal digits'],
    ['chat_id=1&cursor=1.2', 'must be the next_cursor of a page'],
  ])('refuses the query "%s"', async (query, complaint) => {
    const { status, body } = await context.relevo.api('GET', `/v1/events?${query}`);
    expect([status, body.detail]).toEqual([400, expect.stringContaining(complaint)]);
  });
});
