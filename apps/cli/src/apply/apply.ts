import { ApiClient } from '../api/api-client.js';
import { formatTable } from '../terminal.js';
import { applyFile } from './apply-file.js';

export async function apply({ file, prune }: { file: string; prune?: boolean }): Promise<void> {
  const { version, changes, warnings } = await applyFile(await ApiClient.fromEnvironment(), file, { prune });
  for (const warning of warnings) console.error(warning);
  if (changes.length > 0) console.log(formatTable(changes.map(({ kind, id, action }) => [kind, id, action])));
  const changed = changes.some(({ action }) => action !== 'unchanged');
  console.log(`${changed ? 'Applied' : 'Nothing to change'}: the configuration is at version ${version}.`);
}
