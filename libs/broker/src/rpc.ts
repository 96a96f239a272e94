import { MIB } from '#contracts';

/** Requests for a pattern wait here. It is durable only because RabbitMQ 4 deprecates queues that are not. */
export function requestQueueOf(pattern: string): string {
  return `relevo.rpc.${pattern}`;
}

export const REQUEST_QUEUE_ARGUMENTS = { 'x-queue-type': 'classic', 'x-max-length': 10_000 };

export const REQUEST_TIMEOUT_MS = 3000;

export interface RpcRequest {
  version: 1;
  data: unknown;
}

export interface RpcReply {
  version: 1;
  response?: unknown;
  error?: string;
}

/** RabbitMQ 4 refuses a message over 16 MiB, and the whole configuration can be larger. */
const PIECE_BYTES = 15 * MIB;

/** The messages that carry a reply. Each but the last has the header `more`. */
export function piecesOf(reply: RpcReply): { content: Buffer; headers: { more?: true } }[] {
  const whole = Buffer.from(JSON.stringify(reply));
  const count = Math.ceil(whole.length / PIECE_BYTES);
  return Array.from({ length: count }, (_, index) => ({
    content: whole.subarray(index * PIECE_BYTES, (index + 1) * PIECE_BYTES),
    headers: index < count - 1 ? { more: true } : {},
  }));
}
