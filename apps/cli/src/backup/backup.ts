import { stat } from 'node:fs/promises';
import { existsSync, fstatSync } from 'node:fs';
import { findPostgresTool } from '#local-infra';
import type { JsonFlags } from '../command.js';
import { writeNewFile } from '../output/new-file.js';
import { printResult } from '../output/print.js';
import { withProgress } from '../output/progress.js';
import { printable } from '../terminal.js';
import { findDatabaseUrl, inspectDatabase, runPostgresTool } from './postgres-tool.js';

function defaultFileName(): string {
  return `relevo-${new Date().toISOString().replace(/[-:]|\.\d+/g, '')}.dump`;
}

/** Writes every service's schema, as of one instant, to a pg_dump archive. The services may keep running. */
export async function backup(givenFile: string | undefined, flags: JsonFlags): Promise<void> {
  const file = givenFile ?? defaultFileName();
  if (existsSync(file)) throw new Error(`${file} exists; a backup never replaces a file`);
  const url = await findDatabaseUrl('run this in the folder where "relevo up" is running');
  const database = await inspectDatabase(url);
  if (database.schemas.length === 0) throw new Error('the database at DATABASE_URL holds no Relevo data');
  const pgDump = await findPostgresTool('pg_dump', process.env, database.majorVersion);

  await writeNewFile(file, async (output) => {
    const args = [
      '--format=custom',
      '--no-privileges',
      // With no tenant set, the policies let every row through.
      '--enable-row-security',
      ...database.schemas.map((schema) => `--schema=${schema}`),
    ];
    await withProgress('Backing up', (progress) => {
      progress.update(() => `${(fstatSync(output.fd).size / 2 ** 20).toFixed(1)} MiB written`);
      return runPostgresTool(pgDump, database, args, { stdout: output.fd });
    });
  });
  printResult(
    flags,
    { file, bytes: (await stat(file)).size },
    () =>
      `Wrote ${printable(file)}. It does not hold the master key (RELEVO_MASTER_KEY, or the one in Vault or KMS), without which its secrets cannot be opened.`,
  );
}
