import { ApiClient } from '../api/api-client.js';
import { applyFile, type ApplyOptions } from './apply-file.js';
import { changesAnything, formatReport } from './report.js';

export interface ApplyFlags extends Omit<ApplyOptions, 'environment'> {
  file: string;
}

export async function apply({ file, ...options }: ApplyFlags): Promise<void> {
  const applied = await applyFile(await ApiClient.fromEnvironment(), file, options);
  for (const warning of applied.warnings) console.error(warning);
  console.log(formatReport(applied, 'Applied', options.dryRun));
  if (applied.isVersioned && !options.dryRun && changesAnything(applied))
    console.log('Export the file again before you edit the same items, so that it has this version.');
}
