import { setTimeout as sleep } from 'node:timers/promises';
import { BROADCAST_STATUSES, RECIPIENT_STATUSES } from '#contracts';
import { connect } from '../api/connect.js';
import { readPages } from '../api/pages.js';
import type { JsonFlags, PageFlags } from '../command.js';
import { EXIT_FAILURE } from '../failure.js';
import { confirm, willAsk, type YesFlags } from '../input/confirm.js';
import { parseChoice } from '../input/flag-values.js';
import { parseId } from '../input/ids.js';
import { printPage, printResult } from '../output/print.js';
import { withProgress } from '../output/progress.js';
import { countOf } from '../terminal.js';
import { BROADCASTS, formatBroadcast, formatCounts, RECIPIENTS } from './format.js';

const POLL_MS = 1000;

export interface ListFlags extends PageFlags {
  tenant?: string;
  bot?: string;
  status?: string;
}

export interface RecipientsFlags extends PageFlags {
  status?: string;
}

export interface ShowFlags extends PageFlags {
  recipients?: string;
}

export interface SteerFlags extends JsonFlags, YesFlags {}

export async function list(flags: ListFlags): Promise<void> {
  const status = parseChoice('--status', BROADCAST_STATUSES, flags.status);
  const filter = { tenant_id: flags.tenant, bot_id: flags.bot, status };
  const { broadcasts } = await connect();
  printPage(flags, await readPages((page) => broadcasts.list({ ...filter, ...page }), flags), BROADCASTS);
}

export async function listRecipients(typedId: string, flags: RecipientsFlags): Promise<void> {
  const id = parseId('broadcast', typedId);
  const status = parseChoice('--status', RECIPIENT_STATUSES, flags.status);
  const { broadcasts } = await connect();
  const found = await readPages((page) => broadcasts.recipients(id, { status, ...page }), flags);
  printPage(flags, found, RECIPIENTS);
}

export async function show(typedId: string, { recipients, ...flags }: ShowFlags): Promise<void> {
  if (recipients !== undefined)
    return listRecipients(typedId, { ...flags, status: recipients === 'all' ? undefined : recipients });
  const id = parseId('broadcast', typedId);
  printResult(flags, await (await connect()).broadcasts.get(id), formatBroadcast);
}

export async function watch(typedId: string, flags: JsonFlags): Promise<void> {
  const id = parseId('broadcast', typedId);
  const { broadcasts } = await connect();
  const last = await withProgress('Broadcast', async (progress) => {
    for (;;) {
      const broadcast = await broadcasts.get(id);
      if (broadcast.finished_at !== null || broadcast.status === 'paused') return broadcast;
      progress.update(`${broadcast.status}, ${formatCounts(broadcast)}`);
      await sleep(POLL_MS);
    }
  });
  printResult(flags, last, formatBroadcast);
  if (last.status !== 'completed') process.exitCode = EXIT_FAILURE;
}

export async function steer(
  verb: 'pause' | 'resume' | 'cancel',
  typedId: string,
  flags: SteerFlags,
): Promise<void> {
  const id = parseId('broadcast', typedId);
  const { broadcasts } = await connect();
  if (verb === 'cancel' && willAsk(flags)) {
    const { name, progress } = await broadcasts.get(id);
    await confirm(
      flags,
      `Cancel ${name ?? id} for good, with ${countOf(progress.remaining, 'recipient')} to go?`,
    );
  }
  printResult(flags, await broadcasts[verb](id), formatBroadcast);
}
