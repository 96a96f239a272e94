export interface PlainKey {
  id: string;
  bytes: Buffer;
}

export interface WrappedKey {
  id: string;
  /** The master key exactly: with its version in Vault, and by its ARN in KMS. */
  wrapped_by: string;
  wrapped: string;
}

/** A key that wraps data keys. Its methods throw `ProviderError` when the provider is down or refuses. */
export interface MasterKey {
  /** As the operator gave it. Never secret. */
  readonly name: string;
  /** The variable that gave it. */
  readonly setting: string;
  /** How many keys one call takes. */
  readonly batchMax: number;
  /** False if that can be ruled out without asking the provider. */
  mayBe(wrappedBy: string): boolean;
  wrap(keys: PlainKey[]): Promise<WrappedKey[]>;
  /** Undefined if this is not the key that wrapped them. */
  unwrap(keys: WrappedKey[]): Promise<PlainKey[] | undefined>;
  close?(): Promise<void>;
}
