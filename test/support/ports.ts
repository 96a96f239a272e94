import { randomInt } from 'node:crypto';
import { createSocket, type Socket } from 'node:dgram';
import { isFree, LOOPBACK } from '../../libs/local-infra/src/ports.js';

/** Below those that Relevo picks for itself, and clear of all that fetch and browsers refuse. */
const [PORT_MIN, PORT_MAX] = [7000, 9400];
const PORTS_TRIED = 1000;

const claims: Socket[] = [];

/** Holds the UDP port of that number, which tells every other test process that it is taken. */
function claim(port: number) {
  const socket = createSocket('udp4').unref();
  return new Promise<boolean>((resolve) => {
    socket.once('error', () => socket.close(() => resolve(false)));
    socket.bind(port, LOOPBACK, () => resolve(claims.push(socket) > 0));
  });
}

/** A free TCP port that no other test is given, even while its server is starting or down. */
export async function reservePort() {
  for (let tried = 0; tried < PORTS_TRIED; tried++) {
    // Even ones only: Vault also listens on the next.
    const port = 2 * randomInt(PORT_MIN / 2, PORT_MAX / 2);
    if ((await claim(port)) && (await isFree(port))) return port;
  }
  throw new Error(`No port from ${PORT_MIN} to ${PORT_MAX} is free on ${LOOPBACK}.`);
}

export function releasePorts() {
  for (const socket of claims.splice(0)) socket.close();
}
