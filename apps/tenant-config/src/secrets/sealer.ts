import { Injectable } from '@nestjs/common';
import type { Configuration } from '#contracts';
import { Keyring } from '#secrets';
import { mapSecrets } from '#tenancy';
import { unseal, type Unsealed } from './unseal.js';

/** Takes the configuration between its stored form and the one that is edited. */
@Injectable()
export class Sealer {
  constructor(private readonly keyring: Keyring) {}

  open(stored: Configuration): Promise<Unsealed> {
    return Promise.resolve(unseal(stored, this.keyring));
  }

  seal(configuration: Configuration): Promise<Configuration> {
    return Promise.resolve(mapSecrets(configuration, (secret, owner) => this.keyring.seal(secret, owner)));
  }
}
