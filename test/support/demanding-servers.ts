import type { InfrastructureUrls } from '#local-infra';
import { OWNER, query, withRedis } from './clean-slate.js';

/** Sorts as most servers' default does: with no regard to case or punctuation. */
export const LINGUISTIC_COLLATION = `template0 LOCALE_PROVIDER icu ICU_LOCALE 'en-US-u-ka-shifted'`;

const OWNER_DEFAULTS = {
  timezone: 'Pacific/Chatham',
  datestyle: 'SQL, DMY',
  intervalstyle: 'sql_standard',
  default_transaction_isolation: 'repeatable read',
};

/** As docs/operations.md gives it. */
const REDIS_RIGHTS = '~relevo:* &relevo:* +@all -@dangerous +info';

/**
 * Gives the services the least rights that the manual asks for, and defaults unlike those of a developer's machine.
 * Returns their environment.
 */
export async function makeDemanding({ database, redis }: InfrastructureUrls) {
  for (const [name, value] of Object.entries(OWNER_DEFAULTS))
    await query(database, `ALTER ROLE ${OWNER} SET ${name} = '${value}'`);
  const url = Object.assign(new URL(redis), { username: OWNER });
  await withRedis(redis, (client) =>
    client.acl('SETUSER', OWNER, 'on', `>${url.password}`, ...REDIS_RIGHTS.split(' ')),
  );
  return { REDIS_URL: url.href, TZ: 'America/St_Johns', LANG: 'tr_TR.UTF-8' };
}
