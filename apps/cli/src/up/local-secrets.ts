import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { z } from 'zod';
import { parseJson, readIfPresent, writePrivateFile } from '#local-infra';

const secretsSchema = z.object({ version: z.literal(1), admin_token: z.string(), master_key: z.string() });

/** The admin token and the master key of a local installation, made on its first start. */
export function localSecrets(directory: string): z.infer<typeof secretsSchema> {
  const file = join(directory, 'secrets.json');
  const text = readIfPresent(file);
  if (text === undefined) {
    const secrets = {
      version: 1,
      admin_token: randomBytes(24).toString('hex'),
      master_key: randomBytes(32).toString('base64'),
    } as const;
    writePrivateFile(file, `${JSON.stringify(secrets, null, 2)}\n`);
    return secrets;
  }
  const secrets = parseJson(text, secretsSchema);
  // A new key would lock away every stored secret, so a damaged file is never replaced.
  if (!secrets)
    throw new Error(`${file} is damaged. Restore it, or remove ${directory} to start again with no data.`);
  return secrets;
}
