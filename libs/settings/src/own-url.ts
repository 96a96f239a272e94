import { isIPv6 } from 'node:net';

/** `::` takes IPv4 too, and many containers have no `::1`. */
const WILDCARDS = ['0.0.0.0', '::'];

/** Where this machine reaches a process that listens on that `HOST` and `PORT`. */
export function ownUrl(listeningOn: string, port: number): string {
  const host = WILDCARDS.includes(listeningOn) ? '127.0.0.1' : listeningOn;
  return `http://${isIPv6(host) ? `[${host}]` : host}:${port}`;
}
