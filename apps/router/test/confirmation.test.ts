import { expect, it } from 'vitest';
import { tenantSchema } from '#contracts';
import { confirmationAfter } from '../src/subscriptions/confirmation.js';

it('confirms a STOP when it arrives, and not when its dead letter is retried', () => {
  const tenant = tenantSchema.parse({ id: 'acme', messages: { en: { opted_out: 'No more news' } } });
  const [chat, user] = [{ id: '1', kind: 'private' }, { id: '1' }];
  const event = {
    id: 'e',
    tenant_id: 'acme',
    bot_id: 'b',
    channel: 'telegram',
    type: 'message',
    platform_type: 'message',
    text: 'STOP',
    chat,
    user,
    raw: {},
  };
  expect(confirmationAfter({ event, tenant, replay: 0 }).parcel.body.content.text).toBe('No more news');
  expect(confirmationAfter({ event, tenant, replay: 1 })).toBeUndefined();
});
