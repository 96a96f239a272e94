import { randomInt } from 'node:crypto';
import { createSocket, type Socket } from 'node:dgram';
import { connect, createServer } from 'node:net';

export const LOOPBACK = '127.0.0.1';

/** Above 10080, the highest port that `fetch` and browsers refuse. */
const RANDOM_PORT_MIN = 10_100;
// Outgoing connections take the ports from here up at random, even one whose server is only restarting.
const EPHEMERAL_PORT_MIN = 32_768;
const NEIGHBOURS_TRIED = 20;
const RANDOM_PORTS_TRIED = 500;

/**
 * A port that is free on loopback: `preferred`, else one just above it, else a random one.
 * Every port that it picks by itself is below 32768. No process is given it again while this one runs.
 */
export async function findFreePort(preferred?: number): Promise<number> {
  for (const port of candidates(preferred)) if (await claimPort(port)) return port;
  throw new Error(`No port below ${EPHEMERAL_PORT_MIN} is free on ${LOOPBACK}.`);
}

/**
 * A TCP port looks free until its server has bound it, which can take seconds, and again while that restarts.
 * So this holds the UDP port of the same number, as a sign to other processes, until it is closed or this one ends.
 */
export async function claimPort(port: number): Promise<Socket | undefined> {
  const claim = createSocket('udp4').unref();
  const isOurs = await new Promise<boolean>((resolve) => {
    claim.on('error', () => resolve(false));
    claim.bind({ port, address: LOOPBACK, exclusive: true }, () => resolve(true));
  });
  if (isOurs && (await isFree(port))) return claim;
  claim.close();
  return undefined;
}

/** For a port that someone chose. They may hold its claim themselves, or have another use for UDP there. */
export async function takeIfFree(port: number): Promise<boolean> {
  return (await claimPort(port)) !== undefined || isFree(port);
}

function* candidates(preferred: number | undefined): Generator<number> {
  if (preferred !== undefined) {
    yield preferred;
    const last = Math.min(preferred + NEIGHBOURS_TRIED, EPHEMERAL_PORT_MIN - 1);
    for (let port = preferred + 1; port <= last; port++) yield port;
  }
  for (let tried = 0; tried < RANDOM_PORTS_TRIED; tried++)
    yield randomInt(RANDOM_PORT_MIN, EPHEMERAL_PORT_MIN);
}

async function isFree(port: number): Promise<boolean> {
  if (!(await canBind(port))) return false;
  // macOS lets us bind loopback although another program listens on every address.
  return process.platform === 'linux' || !(await isListening(port));
}

function isListening(port: number): Promise<boolean> {
  return new Promise((resolve) => {
    const socket = connect(port, LOOPBACK, () => {
      socket.destroy();
      resolve(true);
    });
    socket.on('error', () => resolve(false));
  });
}

function canBind(port: number): Promise<boolean> {
  return new Promise((resolve) => {
    const server = createServer((socket) => socket.destroy());
    server.on('error', () => resolve(false));
    server.listen({ port, host: LOOPBACK, exclusive: true }, () => server.close(() => resolve(true)));
  });
}
