import { randomInt } from 'node:crypto';
import type { Socket } from 'node:dgram';
import { claimPort, LOOPBACK } from '../../libs/local-infra/src/ports.js';

/** Below those that Relevo picks for itself, and clear of all that fetch and browsers refuse. */
const [PORT_MIN, PORT_MAX] = [7000, 9400];
const PORTS_TRIED = 1000;

const claims: Socket[] = [];

/** A free TCP port that no other test is given, even while its server is starting or down. */
export async function reservePort() {
  for (let tried = 0; tried < PORTS_TRIED; tried++) {
    // Even ones only: Vault also listens on the next.
    const port = 2 * randomInt(PORT_MIN / 2, PORT_MAX / 2);
    const claim = await claimPort(port);
    if (!claim) continue;
    claims.push(claim);
    return port;
  }
  throw new Error(`No port from ${PORT_MIN} to ${PORT_MAX} is free on ${LOOPBACK}.`);
}

export function releasePorts() {
  for (const socket of claims.splice(0)) socket.close();
}
