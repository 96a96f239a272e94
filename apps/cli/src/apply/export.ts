import { configApi, configFileSchema } from '#contracts';
import { ApiClient } from '../api/api-client.js';
import { writeYaml } from './write-yaml.js';

export interface ExportFlags {
  tenant?: string;
  at?: number;
}

export async function exportConfiguration({ tenant, at }: ExportFlags): Promise<void> {
  const api = await ApiClient.fromEnvironment();
  const { method, path, answer } = configApi.export;
  const exported = await api.ask(answer, { method, path, query: { tenant_id: tenant, version: at } });
  process.stdout.write(writeYaml(exported));
}

export function printSchema(): void {
  console.log(JSON.stringify(configFileSchema(), undefined, 2));
}
