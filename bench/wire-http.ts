import type { Socket } from 'node:net';

const HEAD_END = '\r\n\r\n';
const CONTENT_LENGTH = /\r\ncontent-length: *(\d+)/i;

/**
 * Calls back with each HTTP/1.1 message on a connection. It reads only what the benchmark's subjects send, ASCII
 * with a stated length, at a third of the cost of `node:http`.
 */
export function readMessages(socket: Socket, onMessage: (head: string, body: string) => void) {
  let unread = '';
  socket.setNoDelay(true).on('data', (chunk: Buffer) => {
    unread += chunk.toString('latin1');
    for (let headEnd = unread.indexOf(HEAD_END); headEnd >= 0; headEnd = unread.indexOf(HEAD_END)) {
      const head = unread.slice(0, headEnd);
      const length = CONTENT_LENGTH.exec(head)?.[1];
      if (length === undefined) throw new Error(`The driver needs a content-length, but got: ${head}`);
      const bodyAt = headEnd + HEAD_END.length;
      const end = bodyAt + Number(length);
      if (unread.length < end) return;
      const body = unread.slice(bodyAt, end);
      unread = unread.slice(end);
      onMessage(head, body);
    }
  });
}

export function writeMessage(socket: Socket, head: string, json: string) {
  socket.write(
    `${head}\r\ncontent-type: application/json\r\ncontent-length: ${json.length}${HEAD_END}${json}`,
    'latin1',
  );
}
