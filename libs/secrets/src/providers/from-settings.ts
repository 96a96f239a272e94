import type { KeySettings } from '#settings';
import { KmsKey } from './kms.js';
import { LocalKey } from './local.js';
import type { MasterKey } from './master-key.js';
import { VaultKey } from './vault.js';

const CALL_TIMEOUT_MS = 5000;

/** Every master key that is set. The first is the current one, and the others are on their way out. */
export function masterKeysOf(settings: KeySettings, timeoutMs = CALL_TIMEOUT_MS): MasterKey[] {
  const access = {
    address: settings.VAULT_ADDR ?? '',
    token: settings.VAULT_TOKEN,
    tokenFile: settings.VAULT_TOKEN_FILE,
    namespace: settings.VAULT_NAMESPACE,
    caFile: settings.VAULT_CACERT,
    timeoutMs,
  };
  const keysOf = (prefix: 'RELEVO' | 'RELEVO_OLD'): MasterKey[] => {
    const vault = settings[`${prefix}_VAULT_KEY`];
    const kms = settings[`${prefix}_KMS_KEY`];
    const local = settings[`${prefix}_MASTER_KEY`];
    return [
      ...(vault ? [new VaultKey(`${prefix}_VAULT_KEY`, vault, access)] : []),
      ...(kms ? [new KmsKey(`${prefix}_KMS_KEY`, kms, timeoutMs)] : []),
      ...(local ? [new LocalKey(`${prefix}_MASTER_KEY`, local)] : []),
    ];
  };
  return [...keysOf('RELEVO'), ...keysOf('RELEVO_OLD')];
}
