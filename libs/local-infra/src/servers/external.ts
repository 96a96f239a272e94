import { messageOf } from '#concurrency';
import { hostOfDatabaseUrl, parseDatabaseUrl } from '#settings';
import { TITLES, URL_VARIABLES, type ServerName } from '../programs/program.js';
import { PROBES } from './probes.js';

const SCHEMES: Record<ServerName, string[]> = {
  rabbitmq: ['amqp://', 'amqps://'],
  postgres: ['postgres://', 'postgresql://'],
  redis: ['redis://', 'rediss://'],
};

/** Checks a server that the environment names. Errors show its host, and never its password. */
export async function checkExternalServer(server: ServerName, url: string): Promise<void> {
  const variable = URL_VARIABLES[server];
  const remedy = `Correct it, or unset it and Relevo runs its own ${TITLES[server]}.`;
  const address = server === 'postgres' ? parseDatabaseUrl(url) : URL.parse(url);
  if (!address || !SCHEMES[server].some((scheme) => url.startsWith(scheme))) {
    throw new Error(`${variable} is not a URL that starts with ${SCHEMES[server].join(' or ')}. ${remedy}`);
  }
  try {
    await PROBES[server](url);
  } catch (error) {
    throw new Error(
      `${variable} names a ${TITLES[server]} at ${hostOfDatabaseUrl(address)} that cannot be used: ${messageOf(error)}\n${remedy}`,
    );
  }
}
