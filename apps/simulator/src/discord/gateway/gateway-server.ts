import type { IncomingMessage } from 'node:http';
import type { Duplex } from 'node:stream';
import { WebSocketServer } from 'ws';
import type { DiscordBotState } from '../bot-state.js';
import { Connection } from './connection.js';
import { Close } from './protocol.js';

const MESSAGE_BYTES_MAX = 64 * 1024;

/** Each bot has a Gateway URL of its own, since hello must state its heartbeat before any token is seen. */
export class GatewayServer {
  readonly #server = new WebSocketServer({ noServer: true, maxPayload: MESSAGE_BYTES_MAX });
  readonly #findBot: (applicationId: string) => DiscordBotState | undefined;

  constructor(findBot: (applicationId: string) => DiscordBotState | undefined) {
    this.#findBot = findBot;
  }

  upgrade(incoming: IncomingMessage, stream: Duplex, head: Buffer): void {
    const [, applicationId = '', search] = /\/gateway\/(\w+)\/?(?:\?(.*))?$/.exec(incoming.url ?? '') ?? [];
    const bot = this.#findBot(applicationId);
    if (!bot) return void stream.destroy();
    const query = new URLSearchParams(search);
    this.#server.handleUpgrade(incoming, stream, head, (socket) => {
      socket.on('error', () => socket.terminate());
      if (query.get('v') !== '10') socket.close(Close.invalidVersion);
      else if (query.get('encoding') !== 'json' || query.has('compress')) {
        socket.close(Close.decodeError, 'Only uncompressed JSON is simulated');
      } else new Connection(bot, socket).open();
    });
  }

  close(): void {
    this.#server.close();
    for (const socket of this.#server.clients) socket.terminate();
  }
}
