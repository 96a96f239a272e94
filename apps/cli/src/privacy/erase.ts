import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '#concurrency';
import { type Erasure, erasureSchema } from '#contracts';
import { ApiClient } from '../api/api-client.js';
import { readPages } from '../api/pages.js';
import { canConfirm, confirm } from '../dlq/confirm.js';
import { UsageError } from '../failure.js';
import { countOf, formatTable, printable } from '../terminal.js';
import { pathOf, type SubjectFlags, userOf } from './subject.js';

const POLL_MS = 250;
const LISTED = 50;

export interface EraseFlags extends SubjectFlags {
  yes?: boolean;
  wait: boolean;
}

function erasedBy({ services }: Erasure): number {
  return services.reduce((sum, { erased }) => sum + erased, 0);
}

async function watch(api: ApiClient, started: Erasure): Promise<Erasure> {
  const path = pathOf(started.tenant_id, `erasures/${started.id}`);
  const said = new Set<string>();
  let erasure = started;
  while (erasure.status === 'running') {
    await sleep(POLL_MS);
    erasure = await api.ask(erasureSchema, { method: 'GET', path }).catch((error: unknown) => {
      throw new Error(`${messageOf(error)}. The erasure goes on; see "relevo privacy erasures"`, {
        cause: error,
      });
    });
    for (const cause of erasure.waiting_for.filter((each) => !said.has(each))) {
      said.add(cause);
      console.error(`waiting: ${printable(cause)}`);
    }
  }
  return erasure;
}

export async function erase(flags: EraseFlags): Promise<void> {
  const { tenant, yes, wait } = flags;
  const user = userOf(flags);
  if (!yes && !canConfirm()) throw new UsageError('erasing cannot be undone: add --yes');
  const what = user
    ? `the user ${user.user_id} of the bot ${user.bot_id}`
    : `the tenant ${tenant}, its bots and all its data, usage included,`;
  if (!yes && !(await confirm(`Erase ${printable(what)} for good?`)))
    throw new Error('not confirmed; nothing was erased');

  const api = await ApiClient.fromEnvironment();
  const path = pathOf(tenant, user ? 'users/erase' : 'erase');
  const started = await api.ask(erasureSchema, { method: 'POST', path, body: user ?? { confirm: tenant } });
  console.log(`Erasure ${started.id} is recorded.`);
  if (!wait) return;
  const erased = erasedBy(await watch(api, started));
  console.log(
    erased > 0
      ? `Completed: ${countOf(erased, 'record')} erased.`
      : 'Completed: nothing was stored under that id.',
  );
}

export async function list(tenant: string): Promise<void> {
  const api = await ApiClient.fromEnvironment();
  const { data } = await readPages(api, erasureSchema, { path: pathOf(tenant, 'erasures') }, LISTED);
  const rows = data.map((erasure) => {
    const { id, created_at, kind, status, waiting_for } = erasure;
    return [id, created_at, kind, status, String(erasedBy(erasure)), waiting_for.join('; ')];
  });
  console.log(
    rows.length > 0
      ? formatTable([['ID', 'REQUESTED', 'OF', 'STATUS', 'ERASED', 'WAITING FOR'], ...rows])
      : 'No erasures.',
  );
}
