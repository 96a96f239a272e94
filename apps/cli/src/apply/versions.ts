import { z } from 'zod';
import { type Actor, actorSchema } from '#contracts';
import { ApiClient } from '../api/api-client.js';
import { readPages } from '../api/pages.js';
import { formatTable, printable, printableJson } from '../terminal.js';
import { formatTime } from '../times.js';
import { changeSchema, formatChanges, formatReport, reportSchema } from './report.js';

const CHANGES_SHOWN_MAX = 3;

const versionSchema = z.looseObject({
  version: z.number(),
  at: z.string(),
  actor: actorSchema,
  rollback: z.boolean(),
  changes: z.array(changeSchema),
});
type Version = z.infer<typeof versionSchema>;

export interface VersionsFlags {
  limit: number;
  json?: boolean;
}

export interface RollbackFlags {
  dryRun?: boolean;
  ifVersion?: number;
  restoreSecrets?: boolean;
}

function nameOf({ kind, key_name, key_id }: Actor): string {
  return key_id === undefined ? kind : `${kind} ${key_name ?? key_id}`;
}

function summaryOf({ changes, rollback }: Version): string {
  const shown = changes.slice(0, CHANGES_SHOWN_MAX).map(({ kind, id, action }) => `${kind} ${id} ${action}`);
  const more = changes.length > shown.length ? [`${changes.length - shown.length} more`] : [];
  return (rollback ? 'rollback: ' : '') + [...shown, ...more].join(', ');
}

export async function listVersions({ limit, json }: VersionsFlags): Promise<void> {
  const api = await ApiClient.fromEnvironment();
  const page = await readPages(api, versionSchema, { path: '/v1/config/versions' }, limit);
  if (json) return console.log(printableJson(page));
  if (page.data.length === 0) return console.log('No version has been made yet.');
  const rows = page.data.map((each) => [
    `${each.version}`,
    formatTime(each.at),
    nameOf(each.actor),
    summaryOf(each),
  ]);
  console.log(formatTable([['VERSION', 'WHEN', 'WHO', 'WHAT'], ...rows]));
}

export async function showVersion(version: number, { json }: VersionsFlags): Promise<void> {
  const api = await ApiClient.fromEnvironment();
  const shown = await api.ask(versionSchema, { method: 'GET', path: `/v1/config/versions/${version}` });
  if (json) return console.log(printableJson(shown));
  const heading = `Version ${version}${shown.rollback ? ', a rollback' : ''}, by ${nameOf(shown.actor)}`;
  console.log(
    [printable(`${heading} at ${formatTime(shown.at)}`), ...formatChanges(shown.changes)].join('\n'),
  );
}

export async function rollBack(version: number, flags: RollbackFlags): Promise<void> {
  const api = await ApiClient.fromEnvironment();
  const report = await api.ask(reportSchema, {
    method: 'POST',
    path: `/v1/config/versions/${version}/rollback`,
    query: { dry_run: flags.dryRun, if_version: flags.ifVersion, restore_secrets: flags.restoreSecrets },
  });
  for (const { message } of report.warnings) console.error(printable(`warning: ${message}`));
  console.log(formatReport(report, `Rolled back to what version ${version} had`, flags.dryRun));
}
