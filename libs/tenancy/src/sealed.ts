import type { Configuration } from '#contracts';
import { type DataKey, parseCiphertext } from '#secrets';
import { mapSecrets } from './secret-fields.js';

export function ciphertextsIn(sealed: Configuration): string[] {
  const found: string[] = [];
  mapSecrets(sealed, (ciphertext) => (found.push(ciphertext), ciphertext));
  return found;
}

/** The data keys that these ciphertexts name, and the operator's, which seals links and proves the master key. */
export function dataKeysFor(ciphertexts: readonly string[], all: readonly DataKey[]): DataKey[] {
  const named = new Set(ciphertexts.map((ciphertext) => parseCiphertext(ciphertext)?.keyId));
  return all.filter(({ id, tenant_id }) => tenant_id === null || named.has(id));
}
