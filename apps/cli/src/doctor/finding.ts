import { unescape } from 'node:querystring';
import { findings as platformFindings } from '#channels';
import { codeOf, messageOf, within } from '#concurrency';
import type { Finding } from '#contracts';
import { redact } from '#secrets';
import { parseDatabaseUrl } from '#settings';
import { fixFor } from './connection-fixes.js';

/** For each connection, and each question asked on it. */
export const STEP_TIMEOUT_MS = 5000;
const SERVER_TIMEOUT_MS = 3 * STEP_TIMEOUT_MS;

export interface Section {
  name: string;
  findings: Finding[];
}

export const { ok, warning, problem } = platformFindings;

export function skipped(subject: string, detail: string): Finding {
  return { status: 'skipped', subject, detail };
}

export function checkVersion(product: string, version: string, oldest: string): Finding {
  return version.localeCompare(oldest, 'en', { numeric: true }) >= 0
    ? ok('version', `${product} ${version}`)
    : problem('version', `${product} ${version} is too old`, `Upgrade to ${oldest} or later`);
}

/** What a server or a library said, which may quote what it was sent. */
export function causeOf(error: unknown, secrets: readonly string[]): string {
  return redact(messageOf(error) || codeOf(error), secrets);
}

function passwordsIn(url: string): string[] {
  const address = parseDatabaseUrl(url);
  const password = address?.password ?? '';
  return [password, unescape(password), address?.searchParams.get('password') ?? ''];
}

/** Runs the checks of one server in limited time. A failure is one more finding, after those made so far. */
export async function examine(
  setting: string,
  url: string | undefined,
  checks: (url: string) => AsyncIterable<Finding>,
): Promise<Finding[]> {
  if (url === undefined) return [skipped('connection', `there is no usable ${setting} here`)];
  const findings: Finding[] = [];
  const collect = async (): Promise<void> => {
    for await (const finding of checks(url)) findings.push(finding);
  };
  try {
    await within(SERVER_TIMEOUT_MS, 'the server', collect());
    return findings;
  } catch (error) {
    return [...findings, problem('connection', causeOf(error, passwordsIn(url)), fixFor(error, setting))];
  }
}
