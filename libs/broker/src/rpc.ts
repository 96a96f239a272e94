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
