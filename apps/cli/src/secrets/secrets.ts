import { encryptionStatusSchema, type RotationReport, rotationReportSchema, secretsApi } from '#contracts';
import { ApiClient } from '../api/api-client.js';
import { countOf, printableJson } from '../terminal.js';
import { formatStatus } from './format.js';

export interface SecretsFlags {
  force?: boolean;
  json?: boolean;
}

export async function status({ json }: SecretsFlags): Promise<void> {
  const api = await ApiClient.fromEnvironment();
  const { method, path } = secretsApi.status;
  const answer = await api.ask(encryptionStatusSchema, { method, path });
  console.log(json ? printableJson(answer) : formatStatus(answer));
}

export async function rotate({ force, json }: SecretsFlags): Promise<void> {
  const api = await ApiClient.fromEnvironment();
  const { method, path } = secretsApi.rotate;
  const total = { rewrapped_data_keys: 0, upgraded_secrets: 0 };
  let report: RotationReport;
  do {
    report = await api.ask(rotationReportSchema, { method, path, query: { force } });
    total.rewrapped_data_keys += report.rewrapped_data_keys;
    total.upgraded_secrets += report.upgraded_secrets;
  } while (!report.complete && report.rewrapped_data_keys + report.upgraded_secrets > 0);

  const upgraded =
    total.upgraded_secrets > 0 ? `, and upgraded ${countOf(total.upgraded_secrets, 'secret')}` : '';
  const summary = `Wrapped ${countOf(total.rewrapped_data_keys, 'data key')} again${upgraded}.`;
  console.log(json ? printableJson({ ...report, ...total }) : `${summary}\n\n${formatStatus(report)}`);
  if (!report.complete) throw new Error('the rotation is not complete; run it again');
}
