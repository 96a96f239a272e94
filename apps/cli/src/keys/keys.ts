import { oneOf, SCOPES } from '#contracts';
import type { Api } from '#sdk';
import { connect } from '../api/connect.js';
import { readPages } from '../api/pages.js';
import type { JsonFlags } from '../command.js';
import { confirm, willAsk, type YesFlags } from '../input/confirm.js';
import { parseFlag } from '../input/flag-values.js';
import { parseId } from '../input/ids.js';
import { note, printPage, printResult } from '../output/print.js';
import type { ListLayout } from '../output/table.js';
import { printable } from '../terminal.js';
import { formatTime, parseTime } from '../times.js';

export interface ListFlags extends JsonFlags {
  tenant?: string;
}

export interface CreateFlags extends ListFlags {
  name?: string;
  scopes?: string;
  expires?: string;
}

export interface RevokeFlags extends JsonFlags, YesFlags {}

function standingOf({ revoked_at, expires_at }: Api.KeyItem): string {
  if (revoked_at) return `revoked ${formatTime(revoked_at)}`;
  if (!expires_at) return 'in use';
  return `${Date.parse(expires_at) > Date.now() ? 'expires' : 'expired'} ${formatTime(expires_at)}`;
}

const KEYS: ListLayout<Api.KeyItem> = {
  columns: {
    ID: ({ id }) => id,
    TENANT: ({ tenant_id }) => tenant_id,
    NAME: ({ name }) => name,
    BEGINS: ({ hint }) => hint,
    SCOPES: ({ scopes }) => scopes.join(','),
    STANDING: standingOf,
  },
  spare: ['BEGINS', 'SCOPES'],
  empty: 'No keys.',
};

/** Standard output gets the key alone, so that a script can take it. */
export async function create(flags: CreateFlags): Promise<void> {
  const { tenant, name, scopes, expires, json } = flags;
  const body = {
    tenant_id: tenant,
    name,
    scopes: scopes
      ?.split(/[\s,]+/)
      .filter(Boolean)
      .map((scope) => parseFlag('--scopes', oneOf(SCOPES), scope)),
    expires_at: expires === undefined ? undefined : parseTime('--expires', expires, Date.now(), 'ahead'),
  };
  const made = await (await connect()).keys.create(body);
  if (!json) note(`Made the key ${made.id} (${made.scopes.join(', ')}). It is shown only this once:`);
  printResult(flags, made, ({ key }) => printable(key));
}

export async function list(flags: ListFlags): Promise<void> {
  const api = await connect();
  printPage(flags, await readPages((page) => api.keys.list({ tenant_id: flags.tenant, ...page })), KEYS);
}

export async function revoke(typedId: string, flags: RevokeFlags): Promise<void> {
  const id = parseId('key', typedId);
  const api = await connect();
  if (willAsk(flags)) {
    const { name, hint, tenant_id } = await api.keys.get(id);
    await confirm(flags, `Revoke the key ${name ?? `that begins ${hint}`}, of ${tenant_id}, for good?`);
  }
  await api.keys.revoke(id);
  printResult(flags, { id, revoked: true }, () => `Revoked ${id}.`);
}
