import { once } from 'node:events';
import { createServer } from 'node:http';
import { onTestFinished } from 'vitest';
import { Simulator } from '../src/index.js';

const USER_AGENT = 'DiscordBot (https://example.test, 1)';

/** A simulator whose clock moves only when the test says so. */
export async function startSimulator(options = {}) {
  let nowMs = 1000;
  const sim = await Simulator.start({ now: () => nowMs, ...options });
  onTestFinished(() => sim.stop());
  return { sim, advance: (ms) => void (nowMs += ms) };
}

/** A webhook receiver. `answer` returns `{ status, body, headers }`, at once or later. */
export async function startReceiver(answer) {
  const requests = [];
  const server = createServer(async (incoming, response) => {
    const raw = Buffer.concat(await incoming.toArray()).toString();
    const request = {
      url: new URL(incoming.url, 'http://receiver'),
      headers: incoming.headers,
      raw,
      get json() {
        return JSON.parse(raw);
      },
    };
    const index = requests.push(request) - 1;
    const { status = 200, body = '', headers } = (await answer?.(request, index)) ?? {};
    const isText = typeof body === 'string';
    response.writeHead(status, {
      'content-type': isText ? 'text/plain' : 'application/json',
      'user-agent': USER_AGENT,
      ...headers,
    });
    response.end(isText ? body : JSON.stringify(body));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.close();
    server.closeAllConnections();
  });
  return { url: `http://127.0.0.1:${server.address().port}/hook`, requests };
}

export function deferred() {
  let resolve;
  const promise = new Promise((settle) => (resolve = settle));
  return { promise, resolve };
}

export async function call(url, body, { method = 'POST', headers = {}, signal } = {}) {
  const isForm = body instanceof FormData;
  const response = await fetch(url, {
    method,
    headers: { ...(!isForm && { 'content-type': 'application/json' }), ...headers },
    body: isForm || typeof body === 'string' ? body : JSON.stringify(body),
    signal,
  });
  const isJson = response.headers.get('content-type') === 'application/json';
  return {
    status: response.status,
    headers: Object.fromEntries(response.headers),
    body: isJson ? await response.json() : await response.text(),
  };
}

export function formOf(parts) {
  const form = new FormData();
  for (const [name, part] of Object.entries(parts)) form.set(name, part);
  return form;
}

export function telegramApi(sim, bot) {
  return (method, body = {}, options = {}) =>
    call(`${sim.roots.telegram}/bot${bot.token}/${method}`, body, options);
}

export function discordApi(sim, bot) {
  const headers = { authorization: `Bot ${bot.token}`, 'user-agent': USER_AGENT };
  return (path, body, options = {}) =>
    call(`${sim.roots.discord}/v10${path}`, body, {
      ...options,
      headers: { ...headers, ...options.headers },
    });
}

export function whatsAppApi(sim, { phoneNumberId, accessToken }) {
  return (body, options = {}) =>
    call(
      `${sim.roots.whatsapp}/v26.0/${phoneNumberId}/messages`,
      { messaging_product: 'whatsapp', ...body },
      { headers: { authorization: `Bearer ${accessToken}` }, ...options },
    );
}

/** Calls `send` one after the other, and lists the statuses. */
export async function statusesOf(count, send) {
  const statuses = [];
  for (let index = 0; index < count; index++) statuses.push((await send(index)).status);
  return statuses;
}

export const times = (count, value) => Array.from({ length: count }, () => value);
