import { givenIn, KEY_SETTINGS } from '#settings';
import { readRunningInstance, type RunningInstance } from '../running-instance.js';
import { readLocalSecrets } from '../up/local-secrets.js';

/** One of these shows that a service is meant to run here. */
const SERVICE_SETTINGS = ['AMQP_URL', 'DATABASE_URL', 'REDIS_URL', ...KEY_SETTINGS];

export interface Surroundings {
  /** Beside `relevo up`, where a service runs, or anywhere else. */
  place: 'local' | 'service' | 'client';
  environment: Record<string, string>;
  simulator?: RunningInstance['simulator'];
  /** `relevo up` was given a key that is not set here. */
  lacksKey?: boolean;
}

/** The settings that a service would have here: the environment's, over those that `relevo up` chose. */
export async function findSurroundings(): Promise<Surroundings> {
  const given = givenIn(process.env);
  // A damaged file is reported by the check of the API.
  const instance = await readRunningInstance().catch(() => undefined);
  if (!instance || (given.RELEVO_URL ?? instance.url).replace(/\/+$/, '') !== instance.url) {
    const isService = SERVICE_SETTINGS.some((name) => name in given);
    return { place: isService ? 'service' : 'client', environment: given };
  }

  const local = {
    AMQP_URL: instance.amqp_url,
    DATABASE_URL: instance.database_url,
    REDIS_URL: instance.redis_url,
    RELEVO_SHARDS: instance.shards?.toString(),
    RELEVO_ADMIN_TOKEN: instance.admin_token,
    RELEVO_MASTER_KEY: readLocalSecrets()?.master_key,
  };
  const environment = { ...givenIn(local), ...given };
  const lacksKey = instance.has_given_key && !KEY_SETTINGS.some((name) => name in given);
  return { place: 'local', environment, simulator: instance.simulator, lacksKey };
}
