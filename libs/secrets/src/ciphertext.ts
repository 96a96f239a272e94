/**
 * A secret is stored as `<format>.<key id>.<nonce, ciphertext and tag>`. In `v2` the key is a data key. In `v1`,
 * from before there were any, it is a local master key itself.
 */
export interface Ciphertext {
  format: 'v1' | 'v2';
  keyId: string;
  encoded: string;
}

export function parseCiphertext(text: string): Ciphertext | undefined {
  const [format, keyId = '', encoded = ''] = text.split('.');
  return format === 'v1' || format === 'v2' ? { format, keyId, encoded } : undefined;
}
