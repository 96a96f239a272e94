import { randomBytes, randomInt } from 'node:crypto';
import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';
import type { DrivenBot, Reply } from './driver.js';
import { readMessages, writeMessage } from './wire-http.js';

const SEND = /^POST \/bot([^/]+)\/(\w+) /;

interface Connection {
  socket: Socket;
  onAnswer?: (answer: { ok: boolean }) => void;
}

/**
 * Telegram's side of an echo, and no more. The simulator, which checks everything, would take a quarter of the CPU
 * from whatever is being measured.
 */
export class LightTelegram {
  /** Where webhooks go. */
  port = 0;
  private readonly bots = new Map<string, LightBot>();
  private readonly sockets = new Set<Socket>();
  private readonly idle: Connection[] = [];
  private readonly server = createServer((socket) =>
    readMessages(this.track(socket), (head, body) => {
      const [, token, method] = SEND.exec(head)!;
      const bot = this.bots.get(token)!;
      const result = method === 'sendMessage' ? bot.accept(JSON.parse(body)) : bot.answerTo(method);
      writeMessage(socket, 'HTTP/1.1 200 OK', `{"ok":true,"result":${result}}`);
    }),
  );

  static async start() {
    const telegram = new LightTelegram();
    await once(telegram.server.listen({ host: '127.0.0.1', port: 0, backlog: 4096 }), 'listening');
    return telegram;
  }

  get root() {
    return `http://127.0.0.1:${(this.server.address() as AddressInfo).port}`;
  }

  addBot() {
    const bot = new LightBot(this, `bot-${this.bots.size}`);
    this.bots.set(bot.token, bot);
    return bot;
  }

  post(head: string, json: string) {
    let connection = this.idle.pop();
    while (connection?.socket.destroyed) connection = this.idle.pop();
    const open = connection ?? this.connect();
    writeMessage(open.socket, head, json);
    return new Promise<{ ok: boolean }>((resolve) => (open.onAnswer = resolve));
  }

  stop() {
    this.server.close();
    for (const socket of this.sockets) socket.destroy();
  }

  private connect() {
    const connection: Connection = { socket: this.track(connect(this.port, '127.0.0.1')) };
    connection.socket.on('close', () => connection.onAnswer?.({ ok: false }));
    readMessages(connection.socket, (head) => {
      this.idle.push(connection);
      connection.onAnswer!({ ok: head.startsWith('HTTP/1.1 200') });
    });
    return connection;
  }

  private track(socket: Socket) {
    this.sockets.add(socket);
    // A broken connection shows as a webhook refused or a reply missing.
    return socket.on('error', () => undefined).on('close', () => this.sockets.delete(socket));
  }
}

export class LightBot implements DrivenBot {
  readonly channel = 'telegram';
  readonly token = `${randomInt(1e9, 9e9)}:${randomBytes(26).toString('base64url')}`;
  readonly webhookSecret = randomBytes(24).toString('base64url');
  readonly user = JSON.stringify({
    id: Number.parseInt(this.token, 10),
    is_bot: true,
    first_name: 'Benchmark bot',
    username: 'benchmark_bot',
  });
  sentCount = 0;
  private lastId = 0;
  private readonly listeners = new Set<(reply: Reply) => void>();
  private readonly head: string;

  constructor(
    private readonly telegram: LightTelegram,
    readonly name: string,
  ) {
    this.head = `POST /webhooks/telegram/${name} HTTP/1.1\r\nhost: 127.0.0.1\r\nx-telegram-bot-api-secret-token: ${this.webhookSecret}`;
  }

  say({ user, text }: { user: string; text: string }) {
    const from = `{"id":${user},"is_bot":false,"first_name":"User ${user}","language_code":"en"}`;
    const update = `{"update_id":${++this.lastId},"message":${this.message(from, user, text)}}`;
    return { accepted: this.telegram.post(this.head, update) };
  }

  onSent(listener: (reply: Reply) => void) {
    this.listeners.add(listener);
    return () => void this.listeners.delete(listener);
  }

  /** Upkeep and typing. */
  answerTo(method: string) {
    if (method === 'getMe') return this.user;
    return method === 'getWebhookInfo' ? '{"url":"https://relevo.example","pending_update_count":0}' : 'true';
  }

  /** Returns the message as Telegram would. */
  accept({ chat_id, text }: { chat_id: number; text: string }) {
    const reply = { chat: `${chat_id}`, text, arrivedAtMs: performance.now() };
    this.sentCount += 1;
    for (const listener of this.listeners) listener(reply);
    return this.message(this.user, reply.chat, text);
  }

  private message(from: string, chatId: string, text: string) {
    const chat = `{"id":${chatId},"first_name":"User ${chatId}","type":"private"}`;
    return `{"message_id":${++this.lastId},"from":${from},"chat":${chat},"date":${Math.floor(Date.now() / 1000)},"text":"${text}"}`;
  }
}
