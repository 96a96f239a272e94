// Echoes and stores nothing: what the driver and two HTTP exchanges cost by themselves.
import { Agent, createServer, request } from 'node:http';

const { PORT, TELEGRAM_API_ROOT, BOTS } = process.env;
const tokens = new Map(JSON.parse(BOTS).map(({ id, token }) => [`/webhooks/telegram/${id}`, token]));
const options = {
  method: 'POST',
  headers: { 'content-type': 'application/json' },
  agent: new Agent({ keepAlive: true }),
};

createServer((webhook, answer) => {
  let body = '';
  webhook.setEncoding('utf8').on('data', (chunk) => (body += chunk));
  webhook.on('end', () => {
    answer.end();
    if (!tokens.has(webhook.url)) return;
    const { chat, text } = JSON.parse(body).message;
    request(`${TELEGRAM_API_ROOT}/bot${tokens.get(webhook.url)}/sendMessage`, options, (sent) =>
      sent.resume(),
    ).end(JSON.stringify({ chat_id: chat.id, text: `echo ${text}` }));
  });
}).listen(Number(PORT), '127.0.0.1');
