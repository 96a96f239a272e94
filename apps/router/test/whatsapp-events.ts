import { conversationIdOf } from '#contracts';

const owner = { tenant_id: 'acme', bot_id: 'bot' };

export function from(id: string, phone?: string, more = {}) {
  const place = { account_id: '101', chat: { id, kind: 'private' }, ...more };
  return {
    id: crypto.randomUUID(),
    channel: 'whatsapp',
    ...owner,
    ...place,
    user: { id, phone },
    conversation_id: conversationIdOf(owner, place, undefined),
  };
}

export function change([oldId, oldPhone]: string[], [newId, newPhone]: string[]) {
  const migration = { from: { chat_id: oldId, phone: oldPhone }, to: { chat_id: newId, phone: newPhone } };
  return { ...from(oldId, oldPhone), migration };
}
