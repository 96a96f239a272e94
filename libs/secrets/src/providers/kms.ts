import { codeOf, messageOf, within } from '#concurrency';
import { ProviderError } from '../errors.js';
import type { MasterKey, PlainKey, WrappedKey } from './master-key.js';

const SDK = '@aws-sdk/client-kms';

/** How KMS says that this key did not make a ciphertext. */
const WRONG_KEY = ['IncorrectKeyException', 'InvalidCiphertextException', 'NotFoundException'];

/** The little of the SDK that is used. Its own types would make Relevo fail to build without it. */
interface Kms {
  encrypt(input: object, options: object): Promise<{ KeyId: string; CiphertextBlob: Uint8Array }>;
  decrypt(input: object, options: object): Promise<{ KeyId: string; Plaintext: Uint8Array }>;
  destroy(): void;
}
type Sdk = { KMS: new (options: object) => Kms };

/** The replicas of a multi-Region key have this part of their ARNs in common. */
function bareIdOf(key: string): string {
  return key.replace(/^.*:key\//, '');
}

/** A symmetric key in AWS KMS. The SDK finds the region, endpoint and credentials in its usual places. */
export class KmsKey implements MasterKey {
  readonly name: string;
  readonly batchMax = 1;
  /** `keyId`, or what the alias last stood for. */
  private resolved: string;
  private client: Promise<Kms> | undefined;

  /** `keyId` is an id, an alias, or the ARN of either. */
  constructor(
    readonly setting: string,
    private readonly keyId: string,
    private readonly timeoutMs: number,
    private readonly loadSdk = (): Promise<Sdk> => import(SDK) as Promise<Sdk>,
  ) {
    this.name = `kms:${keyId}`;
    this.resolved = keyId;
  }

  /** Only KMS knows which key an alias stands for. */
  mayBe(wrappedBy: string): boolean {
    return wrappedBy.startsWith('kms:');
  }

  wrap(keys: PlainKey[]): Promise<WrappedKey[]> {
    const wrapOne = async ({ id, bytes }: PlainKey): Promise<WrappedKey> => {
      const { KeyId, CiphertextBlob } = await this.call('encrypt', id, (kms, input, options) =>
        kms.encrypt({ ...input, Plaintext: bytes }, options),
      );
      return { id, wrapped_by: `kms:${KeyId}`, wrapped: Buffer.from(CiphertextBlob).toString('base64') };
    };
    return Promise.all(keys.map(wrapOne));
  }

  async unwrap(keys: WrappedKey[]): Promise<PlainKey[] | undefined> {
    const unwrapOne = async ({ id, wrapped }: WrappedKey): Promise<PlainKey> => {
      const { Plaintext } = await this.call('decrypt', id, (kms, input, options) =>
        kms.decrypt({ ...input, CiphertextBlob: Buffer.from(wrapped, 'base64') }, options),
      );
      return { id, bytes: Buffer.from(Plaintext) };
    };
    try {
      if (!(await this.wrappedAll(keys))) return undefined;
      return await Promise.all(keys.map(unwrapOne));
    } catch (error) {
      if (error instanceof ProviderError && WRONG_KEY.some((name) => error.detail?.startsWith(name)))
        return undefined;
      throw error;
    }
  }

  async close(): Promise<void> {
    (await this.client?.catch(() => undefined))?.destroy();
  }

  /** KMS finds the key in the ciphertext, and may call a wrong one a lack of rights. So it is compared here. */
  private async wrappedAll(keys: WrappedKey[]): Promise<boolean> {
    const matches = (): boolean =>
      keys.every(({ wrapped_by }) => bareIdOf(wrapped_by) === bareIdOf(this.resolved));
    if (!matches() && this.keyId.includes('alias/')) {
      // An encryption names the key behind the alias, and takes no right that Relevo does not have anyway.
      const [probe] = await this.wrap([{ id: 'probe', bytes: Buffer.alloc(1) }]);
      this.resolved = probe?.wrapped_by ?? '';
    }
    return matches();
  }

  private async call<Answer>(
    verb: string,
    dataKeyId: string,
    send: (kms: Kms, input: object, options: object) => Promise<Answer>,
  ): Promise<Answer> {
    const kms = await (this.client ??= this.connect());
    const input = { KeyId: this.keyId, EncryptionContext: { relevo_data_key: dataKeyId } };
    try {
      // The signal does not reach the search for credentials.
      const options = { abortSignal: AbortSignal.timeout(this.timeoutMs) };
      return await within(this.timeoutMs, 'KMS', send(kms, input, options));
    } catch (error) {
      const name = error instanceof Error ? error.name : 'Error';
      const message = name.endsWith('Exception')
        ? `AWS KMS answered ${name} when asked to ${verb} with ${this.name}. Check ${this.setting}, the key's state, and that this role may use it`
        : `AWS KMS, which holds ${this.name}, is not answering. Check AWS_REGION, the credentials and the network`;
      throw new ProviderError(message, `${name}: ${messageOf(error)}`);
    }
  }

  private async connect(): Promise<Kms> {
    const { KMS } = await this.loadSdk().catch((error: unknown) => {
      const why = codeOf(error) === 'ERR_MODULE_NOT_FOUND' ? 'is not installed' : 'cannot be loaded';
      throw new ProviderError(
        `${this.setting} needs the optional package ${SDK}, which ${why}. Install Relevo without --omit=optional`,
        messageOf(error),
      );
    });
    const region = /^arn:[^:]+:kms:([^:]+):/.exec(this.keyId)?.[1];
    return new KMS(region ? { region } : {});
  }
}
