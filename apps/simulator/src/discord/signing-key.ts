import { createPrivateKey, createPublicKey, randomBytes, sign, type KeyObject } from 'node:crypto';

/** The DER that precedes an Ed25519 seed in PKCS #8 (RFC 8410); Node imports no bare seed. */
const PKCS8_PREFIX_HEX = '302e020100300506032b657004220420';
const KEY_BYTES = 32;

export class SigningKey {
  readonly seedHex: string;
  readonly publicKeyHex: string;
  readonly #key: KeyObject;

  constructor(seedHex = randomBytes(KEY_BYTES).toString('hex')) {
    if (!/^[\da-f]{64}$/i.test(seedHex)) throw new RangeError('privateKey must be 32 bytes in hex');
    this.seedHex = seedHex;
    const der = Buffer.from(PKCS8_PREFIX_HEX + seedHex, 'hex');
    this.#key = createPrivateKey({ key: der, format: 'der', type: 'pkcs8' });
    const publicDer = createPublicKey(this.#key).export({ format: 'der', type: 'spki' });
    this.publicKeyHex = publicDer.subarray(-KEY_BYTES).toString('hex');
  }

  signHex(text: string): string {
    return sign(null, Buffer.from(text), this.#key).toString('hex');
  }
}
