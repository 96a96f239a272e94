import { isRecord } from '#contracts';
import type { ApiClient } from '../api/api-client.js';
import { ApiError } from '../api/api-error.js';
import { readInput } from '../input/read-input.js';
import { formatWarnings, refusal } from './findings.js';
import { hideSecrets, secretsIn } from './hide-secrets.js';
import { loadConfiguration } from './load-configuration.js';
import { type Report, reportSchema } from './report.js';

export interface ApplyOptions {
  prune?: boolean;
  dryRun?: boolean;
  ifVersion?: number;
  /** Where `${NAME}` is looked up. */
  environment?: NodeJS.ProcessEnv;
}

export interface AppliedFile extends Omit<Report, 'warnings'> {
  /** Lines ready to print, each with its place in the file. */
  warnings: string[];
  /** Whether the file has a `version`, as an exported one does. */
  isVersioned: boolean;
}

/** Checks a configuration file and sends it. Prints nothing; a refusal is an error that lists every cause. */
export async function applyFile(
  api: ApiClient,
  file: string,
  { prune, dryRun, ifVersion, environment = process.env }: ApplyOptions = {},
): Promise<AppliedFile> {
  const input = await readInput(file);
  const { document, warnings, trace } = loadConfiguration(input, environment);
  try {
    const query = { prune, dry_run: dryRun, if_version: ifVersion };
    const report = await api.ask(reportSchema, { method: 'POST', path: '/v1/config', query, body: document });
    const isVersioned = isRecord(document) && typeof document.version === 'number';
    return {
      ...report,
      isVersioned,
      warnings: formatWarnings(input, [...warnings, ...report.warnings.map(trace)]),
    };
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    if (error.problems.length > 0) throw refusal(input, error.problems.map(trace), warnings);
    throw new ApiError(hideSecrets(error.message, secretsIn(document)), error.status, []);
  }
}
