import { expect, it } from 'vitest';
import { messageOf } from '../src/tickets/entry.js';

it('shows agents where a live location began, and not each of its moves', () => {
  const event = { id: 'e', attachments: [], location: { latitude: 1, longitude: 2 } };
  expect(messageOf('t', { ...event, type: 'message' })?.text).toBe('(location) 1, 2');
  expect(messageOf('t', { ...event, type: 'edit' })).toBeUndefined();
});
