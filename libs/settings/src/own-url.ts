import { isIPv6 } from 'node:net';

const LOOPBACK_OF_WILDCARD: Record<string, string> = { '0.0.0.0': '127.0.0.1', '::': '::1' };

/** Where this machine reaches a process that listens on that `HOST` and `PORT`. */
export function ownUrl(listeningOn: string, port: number): string {
  const host = LOOPBACK_OF_WILDCARD[listeningOn] ?? listeningOn;
  return `http://${isIPv6(host) ? `[${host}]` : host}:${port}`;
}
