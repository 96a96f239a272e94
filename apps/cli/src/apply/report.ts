import { z } from 'zod';
import { formatPath } from '#contracts';
import { problemSchema } from '../api/api-error.js';
import { formatTable, printable } from '../terminal.js';

// Plain strings, so that a newer server may report kinds and actions that this version does not know.
const fieldSchema = z.object({
  path: problemSchema.shape.path,
  action: z.string(),
  secret: z.boolean().optional(),
  before: z.unknown().optional(),
  after: z.unknown().optional(),
});

export const changeSchema = z.object({
  kind: z.string(),
  id: z.string(),
  action: z.string(),
  fields: z.array(fieldSchema).optional(),
});
type Change = z.infer<typeof changeSchema>;

export const reportSchema = z.object({
  version: z.number(),
  changes: z.array(changeSchema),
  warnings: z.array(problemSchema),
});
export type Report = z.infer<typeof reportSchema>;

const SIGNS: Record<string, string> = { added: '+', removed: '-' };

function formatField({ path, action, secret, before, after }: z.infer<typeof fieldSchema>): string {
  const values = [before, after].filter((value) => value !== undefined).map((value) => JSON.stringify(value));
  const shown = secret ? `(secret, ${action})` : values.join(' -> ');
  return printable(`  ${SIGNS[action] ?? '~'} ${formatPath(path)}: ${shown}`);
}

/** A row for each item, and under it a line for each field, if the answer has them. */
export function formatChanges(changes: readonly Change[]): string[] {
  const rows = formatTable(changes.map(({ kind, id, action }) => [kind, id, action])).split('\n');
  return changes.flatMap(({ fields = [] }, index) => [rows[index] ?? '', ...fields.map(formatField)]);
}

export function changesAnything({ changes }: Pick<Report, 'changes'>): boolean {
  return changes.some(({ action }) => action !== 'unchanged');
}

/** `done` is what to say if something was changed. */
export function formatReport(report: Omit<Report, 'warnings'>, done: string, dryRun = false): string {
  const changed = dryRun ? 'A dry run, so nothing was changed' : done;
  const outcome = changesAnything(report) ? changed : 'Nothing to change';
  const summary = `${outcome}: the configuration is at version ${report.version}.`;
  return [...formatChanges(report.changes), summary].join('\n');
}
