import { applyReportSchema, nameSchema, quote, shownTenantSchema } from '#contracts';
import { ApiClient } from '../api/api-client.js';
import { readPages } from '../api/pages.js';
import { UsageError } from '../failure.js';
import { formatTable, printableJson } from '../terminal.js';

const OUTCOMES = {
  suspend: {
    changed: 'is suspended: its work waits until "relevo tenants resume"',
    same: 'was suspended already',
  },
  resume: { changed: 'is resumed', same: 'was not suspended' },
};

export async function list({ json }: { json?: boolean }): Promise<void> {
  const { data } = await readPages(await ApiClient.fromEnvironment(), shownTenantSchema, {
    path: '/v1/tenants',
  });
  if (json) return console.log(printableJson({ data }));
  const rows = data.map((tenant) => [
    tenant.id,
    tenant.extends ?? '-',
    tenant.suspended ? 'suspended' : 'active',
  ]);
  console.log(rows.length > 0 ? formatTable([['ID', 'PROFILE', 'STATUS'], ...rows]) : 'No tenants.');
}

export async function change(id: string, verb: keyof typeof OUTCOMES): Promise<void> {
  if (!nameSchema.safeParse(id).success) throw new UsageError(`${quote(id)} is not a tenant's id`);
  const api = await ApiClient.fromEnvironment();
  const { changes } = await api.ask(applyReportSchema, { method: 'POST', path: `/v1/tenants/${id}/${verb}` });
  console.log(`${id} ${OUTCOMES[verb][changes.length > 0 ? 'changed' : 'same']}.`);
}
