import { randomBytes } from 'node:crypto';
import { expect, it } from 'vitest';
import { Keyring, LocalKey } from '#secrets';
import { MediaLinks, openLink } from '../src/index.js';

async function newKeys() {
  const keyring = new Keyring([new LocalKey('RELEVO_MASTER_KEY', randomBytes(32))]);
  return keyring.unlock(await keyring.create([null], keyring.current));
}

const [keys, otherKeys] = [await newKeys(), await newKeys()];
const fastify = { hasRoute: () => true, server: { address: () => ({ port: 3001 }) } };
const attachment = { kind: 'document', id: '5', name: `${'n'.repeat(9000)}.pdf` };
const event = {
  tenant_id: 'acme',
  bot_id: 'meta',
  channel: 'whatsapp',
  account_id: '101',
  attachments: [attachment],
};

function linked(settings = {}) {
  const links = new MediaLinks(
    { HOST: '127.0.0.1', PORT: 0, ...settings },
    { keys },
    {
      httpAdapter: { getInstance: () => fastify },
    },
  );
  return links.attachmentsOf(event)[0];
}

it.each([
  [
    { RELEVO_MEDIA_URL: 'https://files.example/a/', RELEVO_PUBLIC_URL: 'https://bots.example' },
    'https://files.example/a',
  ],
  [{ RELEVO_PUBLIC_URL: 'https://bots.example/' }, 'https://bots.example'],
  [{ HOST: '0.0.0.0' }, 'http://127.0.0.1:3001'],
  [{ HOST: '::' }, 'http://[::1]:3001'],
])('with %j, starts links with %s', (settings, base) => {
  expect(linked(settings).url.split('/media/v1/')[0]).toBe(base);
});

it('seals a short link for an hour, which only the key opens', () => {
  const { url, expires_at, ...rest } = linked();
  const sealed = url.split('/media/v1/')[1];
  expect(rest).toEqual(attachment);
  expect(Math.round((Date.parse(expires_at) - Date.now()) / 60_000)).toBe(60);
  expect(openLink(keys, sealed)).toEqual({
    tenant_id: 'acme',
    bot_id: 'meta',
    channel: 'whatsapp',
    source: { id: '5', account_id: '101' },
    name: `${'n'.repeat(251)}.pdf`,
    expires_at_ms: Date.parse(expires_at),
  });
  expect(openLink(otherKeys, sealed)).toBeUndefined();
});
