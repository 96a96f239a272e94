import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { harness } from './support.js';

const folder = new URL('../../../../shared/platforms/fixtures/whatsapp/', import.meta.url);

it("reads each of pywa's 74 webhook envelopes", ({ skip }) => {
  skip(!existsSync(folder), 'the envelopes are not in ../shared');
  const envelopes = readdirSync(folder)
    .filter((file) => file.endsWith('.json'))
    .flatMap((file) => Object.entries(JSON.parse(readFileSync(new URL(file, folder), 'utf8'))));
  expect(envelopes).toHaveLength(74);

  for (const [name, envelope] of envelopes) {
    const phone_number_id = envelope.entry[0].changes[0].value.metadata?.phone_number_id ?? '1';
    const whatsApp = harness('whatsapp');
    // Some envelopes have a placeholder for an id, which a configuration file could not hold.
    whatsApp.bot.numbers.push({ phone_number_id, access_token: 'token' });
    const { occurrences, strays } = whatsApp.receive(envelope);
    const events = occurrences.map(({ content }) => whatsApp.toEvent(content));
    expect({ name, strays, isRead: events.length > 0 }).toEqual({ name, strays: [], isRead: true });
  }
});
