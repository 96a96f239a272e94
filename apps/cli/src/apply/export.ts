import { configApi, configFileSchema } from '#contracts';
import { connect } from '../api/connect.js';
import type { JsonFlags } from '../command.js';
import { printableJson } from '../terminal.js';
import { escapeVariablesInJson } from './variables.js';
import { writeYaml } from './write-yaml.js';

export interface ExportFlags extends JsonFlags {
  tenant?: string;
  atVersion?: number;
}

export async function exportConfiguration(flags: ExportFlags): Promise<void> {
  const { configuration } = await connect();
  const answer = await configuration.export({ tenant_id: flags.tenant, version: flags.atVersion });
  // Parsing puts each item's `id` first, and a file that is kept in Git must not be reordered.
  const exported = configApi.export.answer.parse(answer);
  console.log(
    flags.json ? escapeVariablesInJson(printableJson(exported)) : writeYaml(exported).replace(/\n$/, ''),
  );
}

export function printSchema(): void {
  console.log(JSON.stringify(configFileSchema(), undefined, 2));
}
