import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { unescape } from 'node:querystring';
import { rootCertificates } from 'node:tls';
import { formatDatabaseUrl, parseDatabaseUrl } from '#settings';

/** Edits the query as text, because URLSearchParams writes a space as "+", which libpq does not read. */
function parametersBut({ search }: URL, names: string[]): string[] {
  return search
    .slice(1)
    .split('&')
    .filter((pair) => pair && !names.some((name) => pair.startsWith(`${name}=`)));
}

/** Every user of the machine can read a command line, so the password goes by the environment. */
export function splitPassword(databaseUrl: string): { address: string; PGPASSWORD: string | undefined } {
  const url = parseDatabaseUrl(databaseUrl);
  // Like pg, `unescape` keeps a "%" that starts no escape.
  const password = url?.searchParams.get('password') ?? unescape(url?.password ?? '');
  if (!url || !password) return { address: databaseUrl, PGPASSWORD: process.env.PGPASSWORD };
  url.password = '';
  url.search = parametersBut(url, ['password']).join('&');
  return { address: formatDatabaseUrl(url), PGPASSWORD: password };
}

/** The `sslmode` under which libpq is as strict as pg, which verifies fully in every mode but two. */
function libpqModeOf(parameters: URLSearchParams): string | undefined {
  const ssl = { true: 'verify-full', 1: 'verify-full', 0: 'disable' }[parameters.get('ssl') ?? ''];
  const implied = parameters.has('sslrootcert') ? 'verify-full' : undefined;
  const mode = parameters.get('sslmode') ?? ssl ?? implied ?? process.env.PGSSLMODE;
  if (!mode || mode === 'disable' || parameters.get('uselibpqcompat') === 'true') return mode;
  if (mode === 'allow' && !parameters.has('sslmode')) return mode;
  return mode === 'no-verify' ? 'require' : 'verify-full';
}

async function certificatesTrustedByNode(): Promise<string> {
  const extra = process.env.NODE_EXTRA_CA_CERTS;
  // Node too goes on without a file that it cannot read, and has warned of it.
  return [...rootCertificates, extra ? await readFile(extra, 'utf8').catch(() => '') : ''].join('\n');
}

/**
 * Gives `work` the URL and environment with which Postgres's own programs trust what the services trust.
 * Left alone they know no certificate authority, and refuse the parameters that only pg has.
 */
export async function withLibpqTls(
  databaseUrl: string,
  work: (url: string, env: NodeJS.ProcessEnv) => Promise<void>,
): Promise<void> {
  const url = parseDatabaseUrl(databaseUrl);
  const mode = url && libpqModeOf(url.searchParams);
  if (!url || !mode) return work(databaseUrl, process.env);

  url.search = [...parametersBut(url, ['ssl', 'sslmode', 'uselibpqcompat']), `sslmode=${mode}`].join('&');
  if (mode !== 'verify-full' || url.searchParams.has('sslrootcert') || process.env.PGSSLROOTCERT)
    return work(formatDatabaseUrl(url), process.env);

  const directory = await mkdtemp(join(tmpdir(), 'relevo-ca-'));
  try {
    const PGSSLROOTCERT = join(directory, 'roots.pem');
    await writeFile(PGSSLROOTCERT, await certificatesTrustedByNode());
    await work(formatDatabaseUrl(url), { ...process.env, PGSSLROOTCERT });
  } finally {
    await rm(directory, { recursive: true });
  }
}
