import { z } from 'zod';
import { type ApiKey, apiKeySchema, keysApi, newApiKeySchema } from '#contracts';
import { ApiClient } from '../api/api-client.js';
import { readPages } from '../api/pages.js';
import { UsageError } from '../failure.js';
import { formatTable, printable, printableJson } from '../terminal.js';
import { formatTime, parseTime } from '../times.js';

export interface ListFlags {
  tenant?: string;
  json?: boolean;
}

export interface CreateFlags extends ListFlags {
  name?: string;
  scopes?: string;
  expires?: string;
}

function standingOf({ revoked_at, expires_at }: ApiKey): string {
  if (revoked_at) return `revoked ${formatTime(revoked_at)}`;
  if (!expires_at) return 'in use';
  return `${Date.parse(expires_at) > Date.now() ? 'expires' : 'expired'} ${formatTime(expires_at)}`;
}

function formatKeys(keys: ApiKey[]): string {
  if (keys.length === 0) return 'No keys.';
  return formatTable([
    ['ID', 'TENANT', 'NAME', 'BEGINS', 'SCOPES', 'STANDING'],
    ...keys.map((key) => [
      key.id,
      key.tenant_id,
      key.name ?? '-',
      key.hint,
      key.scopes.join(','),
      standingOf(key),
    ]),
  ]);
}

/** Standard output gets the key alone, so that a script can take it. */
export async function create({ tenant, name, scopes, expires, json }: CreateFlags): Promise<void> {
  const body = {
    tenant_id: tenant,
    name,
    scopes: scopes?.split(/[\s,]+/).filter(Boolean),
    expires_at: expires === undefined ? undefined : parseTime('--expires', expires, Date.now(), 'ahead'),
  };
  const api = await ApiClient.fromEnvironment();
  const made = await api.ask(newApiKeySchema, { method: 'POST', path: keysApi.create.path, body });
  if (json) return console.log(printableJson(made));
  console.error(
    printable(`Made the key ${made.id} (${made.scopes.join(', ')}). It is shown only this once:`),
  );
  console.log(printable(made.key));
}

export async function list({ tenant, json }: ListFlags): Promise<void> {
  const request = { path: keysApi.list.path, query: { tenant_id: tenant } };
  const page = await readPages(await ApiClient.fromEnvironment(), apiKeySchema, request);
  console.log(json ? printableJson(page) : formatKeys(page.data));
}

export async function revoke(typedId: string): Promise<void> {
  const id = typedId.trim().toLowerCase();
  // What was typed is not repeated: it may be the key itself.
  if (!z.guid().safeParse(id).success)
    throw new UsageError('that is not a key\'s id; "relevo keys list" shows them');
  await (await ApiClient.fromEnvironment()).send({ method: 'DELETE', path: `${keysApi.list.path}/${id}` });
  console.log(`Revoked ${id}.`);
}
