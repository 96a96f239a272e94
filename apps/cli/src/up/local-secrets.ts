import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { z } from 'zod';
import { parseJson, readIfPresent, writePrivateFile } from '#local-infra';
import { LOCAL_DIRECTORY } from '../running-instance.js';

const SECRETS_FILE = join(LOCAL_DIRECTORY, 'secrets.json');

const secretsSchema = z.object({ version: z.literal(1), admin_token: z.string(), master_key: z.string() });

type LocalSecrets = z.infer<typeof secretsSchema>;

/** Nothing if they are missing or damaged. */
export function readLocalSecrets(): LocalSecrets | undefined {
  return parseJson(readIfPresent(SECRETS_FILE), secretsSchema);
}

/** The admin token and the master key of a local installation, made on its first start. */
export function localSecrets(): LocalSecrets {
  if (readIfPresent(SECRETS_FILE) === undefined) {
    const secrets = {
      version: 1,
      admin_token: randomBytes(24).toString('hex'),
      master_key: randomBytes(32).toString('base64'),
    } as const;
    writePrivateFile(SECRETS_FILE, `${JSON.stringify(secrets, null, 2)}\n`);
    return secrets;
  }
  const secrets = readLocalSecrets();
  // A new key would lock away every stored secret, so a damaged file is never replaced.
  if (!secrets)
    throw new Error(
      `${SECRETS_FILE} is damaged. Restore it, or remove ${LOCAL_DIRECTORY} to start again with no data.`,
    );
  return secrets;
}
