// Sells a day of poems for Telegram Stars. The model is slow, so a poem is answered later and /cancel never waits.
import { createServer } from 'node:http';
import { createClient, type Handler, later, nodeListener } from 'relevo/sdk';
import { writePoem } from './model.ts';

const PASS = { topic: 'poems', seconds: 86_400, stars: 50 };
const INVOICE = {
  method: 'sendInvoice',
  title: 'A day of poems',
  description: 'On any subjects that you like.',
  payload: PASS.topic,
  currency: 'XTR',
  prices: [{ label: 'One day', amount: PASS.stars }],
};

const { RELEVO_URL, RELEVO_TOKEN, HANDLER_SECRET, HANDLER_PORT = '4000' } = process.env;
const api = createClient({ url: RELEVO_URL, token: RELEVO_TOKEN });
const say = (text: string) => ({ replies: [{ text }] });

const shop: Handler<{ cancelled_at: string }> = (event) => {
  if (event.type === 'checkout') {
    const { id, payload, currency, amount } = event.checkout;
    const ok = payload === PASS.topic && currency === 'XTR' && amount === PASS.stars;
    const params = { pre_checkout_query_id: id, ok, error_message: ok ? undefined : 'This offer has ended.' };
    return { calls: [{ method: 'answerPreCheckoutQuery', params }] };
  }
  const pass = event.subscriptions?.find(({ topic }) => topic === PASS.topic);
  if (event.type === 'payment' && event.payment.refunded) {
    // A refund takes a day off the running pass, even if the day that it paid for is over.
    const expires_at =
      pass?.expires_at && new Date(Date.parse(pass.expires_at) - PASS.seconds * 1000).toISOString();
    return {
      ...say('You have been refunded.'),
      subscribe: expires_at ? { topic: PASS.topic, expires_at } : [],
    };
  }
  if (event.type === 'payment') {
    const subscribe = { topic: PASS.topic, expires_in_seconds: PASS.seconds, extend: true };
    return { ...say('Thank you. Send me a subject.'), subscribe };
  }

  const { command, text } = event;
  // A change of state is what drops the poems that are still being written.
  if (command?.name === 'cancel') return { ...say('Cancelled.'), state: { cancelled_at: event.received_at } };
  if (!pass) return { replies: [{ native: { telegram: INVOICE } }] };
  if (command || !text) return say('Send me a subject, or /cancel if you tire of waiting.');

  return later(api, async () => {
    const poem = await writePoem(text).catch(console.error);
    return { ...say(poem ?? 'No poem came. Please try again.'), if_state_changed: 'drop' };
  });
};

createServer(nodeListener(shop, { secret: HANDLER_SECRET })).listen(Number(HANDLER_PORT), '127.0.0.1');
