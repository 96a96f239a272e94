import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { Keyring, SecretError } from '#secrets';

const OWNER = 'acme/support-bot/token';
const SECRET = 'contraseña 🔑';
const keyring = new Keyring(Buffer.alloc(32, 1));

/** Databases and backups hold this format, so this value must open in every later version. */
const SEALED_V1 = 'v1.local-f6328c68902a.LB5PO-CXmmkYoU7dlreX4QLUcxZOi_aD_DCaxU1C9m9BvHowZWkab8MtoW0';
const [FORMAT, KEY_ID, ENCODED] = SEALED_V1.split('.');
const sealedOf = (bytes) => `${FORMAT}.${KEY_ID}.${bytes.toString('base64url')}`;

describe('Keyring', () => {
  it('opens a secret stored in format v1', () => {
    expect(keyring.open(SEALED_V1, OWNER)).toBe(SECRET);
  });

  it('opens whatever it sealed', () => {
    const text = fc.string({ unit: 'binary' });
    const property = fc.property(text, text, (secret, owner) => {
      expect(keyring.open(keyring.seal(secret, owner), owner)).toBe(secret);
    });
    fc.assert(property, { seed: 1 });
  });

  it('never seals a secret the same way twice', () => {
    expect(keyring.seal(SECRET, OWNER)).not.toBe(keyring.seal(SECRET, OWNER));
  });

  it.each(['other/support-bot/token', 'acme/sales-bot/token', 'acme/support-bot/app_secret', ''])(
    'refuses a secret copied to "%s"',
    (owner) => {
      expect(() => keyring.open(SEALED_V1, owner)).toThrow('sealed for another owner');
    },
  );

  it('names the key that a secret needs when it has another', () => {
    const other = new Keyring(Buffer.alloc(32, 2));
    expect(() => other.open(SEALED_V1, OWNER)).toThrow(`with the key ${KEY_ID}, but RELEVO_MASTER_KEY is`);
  });

  it('refuses a secret relabelled with another key', () => {
    const other = new Keyring(Buffer.alloc(32, 2));
    const otherKeyId = other.seal('', OWNER).split('.')[1];
    expect(() => other.open(SEALED_V1.replace(KEY_ID, otherKeyId), OWNER)).toThrow('was altered');
  });

  it('refuses a secret with any byte changed, or cut short anywhere', () => {
    const bytes = Buffer.from(ENCODED, 'base64url');
    expect(sealedOf(bytes)).toBe(SEALED_V1);
    for (const index of bytes.keys()) {
      const changed = Buffer.from(bytes);
      changed[index] ^= 1;
      expect(() => keyring.open(sealedOf(changed), OWNER)).toThrow(SecretError);
      expect(() => keyring.open(sealedOf(bytes.subarray(0, index)), OWNER)).toThrow(SecretError);
    }
  });

  it.each(['', 'a plain token', SEALED_V1.replace('v1', 'v2')])('refuses "%s" without quoting it', (text) => {
    expect(() => keyring.open(text, OWNER)).toThrow(
      new SecretError(`The secret of ${OWNER} is in a format that this version cannot read`),
    );
  });
});
