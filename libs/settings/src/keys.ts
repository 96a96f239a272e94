import { z } from 'zod';

const MASTER_KEY_BYTES = 32;
const HOW_TO_MAKE_ONE = 'make one with: openssl rand -base64 32';

const localKeySchema = z
  .string()
  .refine(
    (key) => /^[\w+/-]+=?$/.test(key) && Buffer.from(key, 'base64').length === MASTER_KEY_BYTES,
    `must be ${MASTER_KEY_BYTES} bytes in base64; ${HOW_TO_MAKE_ONE}`,
  )
  .transform((key) => Buffer.from(key, 'base64'));

const vaultKeySchema = z
  .string()
  .max(256)
  .regex(
    /^\w[\w.-]*(\/\w[\w.-]*)*$/,
    "must be a transit key's name, or its mount and name, such as transit/relevo",
  );

const kmsKeySchema = z
  .string()
  .max(2048)
  .regex(
    /^(arn:[\w-]+:kms:[\w-]+:\d+:(key|alias)\/[\w/-]+|alias\/[\w/-]+|[\da-f-]{36}|mrk-[\da-f]{32})$/,
    "must be a KMS key's id, ARN or alias, such as alias/relevo",
  );

/** `VAULT_*` may be meant for another program, so they are checked only when Vault is used. */
export const keySettingsSchema = z.object({
  RELEVO_MASTER_KEY: localKeySchema
    .optional()
    .describe(
      'The [master key](secrets.md): 32 bytes in base64. Required without Vault or KMS; keep a copy apart from the backups',
    ),
  RELEVO_VAULT_KEY: vaultKeySchema
    .optional()
    .describe('A transit key in [Vault](secrets.md#vault) as the master key: `name` or `mount/name`'),
  RELEVO_KMS_KEY: kmsKeySchema
    .optional()
    .describe('A key in [AWS KMS](secrets.md#aws-kms) as the master key: its id, ARN or alias'),
  RELEVO_OLD_MASTER_KEY: localKeySchema
    .optional()
    .describe('The key that a [rotation](secrets.md#rotation) is leaving'),
  RELEVO_OLD_VAULT_KEY: vaultKeySchema.optional().describe('The same, if it is in Vault'),
  RELEVO_OLD_KMS_KEY: kmsKeySchema.optional().describe('The same, if it is in KMS'),
  VAULT_ADDR: z.string().optional().describe("[Vault](secrets.md#vault)'s URL"),
  VAULT_TOKEN: z.string().optional().describe('Its token'),
  VAULT_TOKEN_FILE: z.string().optional().describe('A file that holds the token instead'),
  VAULT_NAMESPACE: z.string().optional().describe('Its namespace'),
  VAULT_CACERT: z.string().optional().describe("A file with its CA's certificate"),
});
export type KeySettings = z.infer<typeof keySettingsSchema>;

/** One of these must name the key that seals. */
export const KEY_SETTINGS = ['RELEVO_MASTER_KEY', 'RELEVO_VAULT_KEY', 'RELEVO_KMS_KEY'];

/** What is wrong with the keys taken together. */
export function faultsInKeys(given: Record<string, string>): string[] {
  const faults: string[] = [];
  if (!KEY_SETTINGS.some((name) => given[name]))
    faults.push(
      `RELEVO_MASTER_KEY: is required without RELEVO_VAULT_KEY or RELEVO_KMS_KEY; ${HOW_TO_MAKE_ONE}`,
    );
  if (given.RELEVO_VAULT_KEY && given.RELEVO_KMS_KEY) {
    faults.push(
      'RELEVO_KMS_KEY: cannot be set with RELEVO_VAULT_KEY; give the one that you are leaving as RELEVO_OLD_VAULT_KEY or RELEVO_OLD_KMS_KEY',
    );
  }
  if (!given.RELEVO_VAULT_KEY && !given.RELEVO_OLD_VAULT_KEY) return faults;
  if (!/^https?:$/.test(URL.parse(given.VAULT_ADDR ?? '')?.protocol ?? ''))
    faults.push('VAULT_ADDR: must be a URL such as https://vault.example.com:8200');
  for (const name of ['VAULT_TOKEN', 'VAULT_NAMESPACE'])
    if (/[^!-~]/.test(given[name] ?? '')) faults.push(`${name}: must be printable ASCII with no spaces`);
  return faults;
}
