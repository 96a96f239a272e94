import type { Configuration } from '#contracts';
import { DamagedSecretError, SecretError, type Unlocked } from '#secrets';
import { Refusal } from '#service';
import { mapSecrets } from '#tenancy';

export interface Unsealed {
  /** A damaged secret stays as its ciphertext. */
  current: Configuration;
  /** Refuses an edit that keeps a damaged secret, since no service could follow the result. */
  requireMended: (next: Configuration) => void;
}

/** Opens the stored configuration for an edit. */
export function unseal(stored: Configuration, keys: Unlocked): Unsealed {
  const damages = new Map<string, string>();
  const current = mapSecrets(stored, (sealed, owner) => {
    try {
      return keys.open(sealed, owner);
    } catch (error) {
      if (!(error instanceof SecretError)) throw error;
      if (!(error instanceof DamagedSecretError)) throw new Refusal('conflict', error.message);
      damages.set(sealed, error.message);
      return sealed;
    }
  });
  const requireMended = (next: Configuration): void => {
    mapSecrets(next, (secret) => {
      const damage = damages.get(secret);
      if (damage) throw new Refusal('conflict', `${damage}. Give that secret again, or remove what holds it`);
      return secret;
    });
  };
  return { current, requireMended };
}
