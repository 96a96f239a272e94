import { createCipheriv, createDecipheriv, createHmac, randomBytes } from 'node:crypto';

const FORMAT = 'v1';
const CIPHER = 'aes-256-gcm';
const NONCE_BYTES = 12;
const TAG_BYTES = 16;

export class SecretError extends Error {
  override readonly name = 'SecretError';
}

/** The key is the right one, and the ciphertext is not. */
export class DamagedSecretError extends SecretError {}

/**
 * Seals secrets as `v1.<key id>.<nonce, ciphertext and tag in base64url>`. The owner is authenticated but not
 * stored, so a ciphertext copied to another tenant, bot or field does not open.
 */
export class Keyring {
  private readonly keyId: string;

  constructor(private readonly masterKey: Buffer) {
    this.keyId = `local-${createHmac('sha256', masterKey).update('relevo key id').digest('hex').slice(0, 12)}`;
  }

  seal(secret: string, owner: string): string {
    const nonce = randomBytes(NONCE_BYTES);
    const cipher = createCipheriv(CIPHER, this.masterKey, nonce).setAAD(Buffer.from(owner));
    const sealed = Buffer.concat([nonce, cipher.update(secret, 'utf8'), cipher.final(), cipher.getAuthTag()]);
    return `${FORMAT}.${this.keyId}.${sealed.toString('base64url')}`;
  }

  open(ciphertext: string, owner: string): string {
    const [format, keyId, encoded = ''] = ciphertext.split('.');
    if (format !== FORMAT)
      throw new SecretError(`The secret of ${owner} is in a format that this version cannot read`);
    if (keyId !== this.keyId) {
      throw new SecretError(
        `The secret of ${owner} was sealed with the key ${keyId}, but RELEVO_MASTER_KEY is ${this.keyId}`,
      );
    }
    const sealed = Buffer.from(encoded, 'base64url');
    try {
      const decipher = createDecipheriv(CIPHER, this.masterKey, sealed.subarray(0, NONCE_BYTES), {
        authTagLength: TAG_BYTES,
      });
      decipher.setAAD(Buffer.from(owner)).setAuthTag(sealed.subarray(-TAG_BYTES));
      return Buffer.concat([
        decipher.update(sealed.subarray(NONCE_BYTES, -TAG_BYTES)),
        decipher.final(),
      ]).toString();
    } catch {
      throw new DamagedSecretError(`The secret of ${owner} was altered, or was sealed for another owner`);
    }
  }
}
