export class SecretError extends Error {
  override readonly name = 'SecretError';
}

/** The key is the right one, and the ciphertext is not. */
export class DamagedSecretError extends SecretError {}

/** The master key that was given is not the one that is needed. */
export class WrongKeyError extends SecretError {}

/** Vault or KMS did not do as asked. The message may be shown to anyone; `detail` can name hosts and roles. */
export class ProviderError extends SecretError {
  constructor(
    message: string,
    readonly detail?: string,
  ) {
    super(message);
  }
}
