import { z } from 'zod';
import type { ApiClient } from '../api/api-client.js';
import { ApiError, problemSchema } from '../api/api-error.js';
import { readInput } from '../input/read-input.js';
import { formatWarnings, refusal } from './findings.js';
import { hideSecrets, secretsIn } from './hide-secrets.js';
import { loadConfiguration } from './load-configuration.js';

// Plain strings, so that a newer server may report kinds and actions that this version does not know.
const reportSchema = z.object({
  version: z.number(),
  changes: z.array(z.object({ kind: z.string(), id: z.string(), action: z.string() })),
  warnings: z.array(problemSchema),
});

export interface ApplyOptions {
  prune?: boolean;
  /** Where `${NAME}` is looked up. */
  environment?: NodeJS.ProcessEnv;
}

export interface AppliedFile extends Omit<z.infer<typeof reportSchema>, 'warnings'> {
  /** Lines ready to print, each with its place in the file. */
  warnings: string[];
}

/** Checks a configuration file and sends it. Prints nothing; a refusal is an error that lists every cause. */
export async function applyFile(
  api: ApiClient,
  file: string,
  { prune = false, environment = process.env }: ApplyOptions = {},
): Promise<AppliedFile> {
  const input = await readInput(file);
  const { document, warnings, trace } = loadConfiguration(input, environment);
  try {
    const query = { prune: prune || undefined };
    const report = await api.ask(reportSchema, { method: 'POST', path: '/v1/config', query, body: document });
    return { ...report, warnings: formatWarnings(input, [...warnings, ...report.warnings.map(trace)]) };
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    if (error.problems.length > 0) throw refusal(input, error.problems.map(trace), warnings);
    throw new ApiError(hideSecrets(error.message, secretsIn(document)), error.status, []);
  }
}
