import { Injectable } from '@nestjs/common';
import type { EncryptionStatus } from '#contracts';
import { LINK_LIFETIME_MS } from '#media';
import { type DataKey, Keyring, LocalKey, type MasterKey, WrongKeyError } from '#secrets';
import { DataKeysRepository } from './data-keys.repository.js';
import { V1Secrets } from './v1-secrets.js';

type Use = EncryptionStatus['in_use'][number];

/** Says what is wrapped under which master key. */
@Injectable()
export class EncryptionReport {
  constructor(
    private readonly keyring: Keyring,
    private readonly dataKeys: DataKeysRepository,
    private readonly v1: V1Secrets,
  ) {}

  async status(): Promise<EncryptionStatus> {
    const { wrapped_by: current } = await this.keyring.probe();
    const in_use = await this.uses();
    const linksEndMs = ((await this.dataKeys.v1EndedAt())?.getTime() ?? 0) + LINK_LIFETIME_MS;
    const oldKeyOf = (key: MasterKey): EncryptionStatus['old_keys'][number] => {
      const used = in_use.some(({ setting }) => setting === key.setting);
      const linked = !used && key instanceof LocalKey && linksEndMs > Date.now();
      const needed_until = linked ? new Date(linksEndMs).toISOString() : null;
      return { key: key.name, setting: key.setting, can_be_dropped: !used && !linked, needed_until };
    };
    return {
      current,
      complete: in_use.every(({ key, v1_secrets }) => key === current && v1_secrets === 0),
      in_use,
      old_keys: this.keyring.masterKeys.slice(1).map(oldKeyOf),
    };
  }

  private async uses(): Promise<Use[]> {
    const uses = new Map<string, Use>();
    const start = (key: string, masterKey: MasterKey | undefined): Use => {
      const use = { key, setting: masterKey?.setting ?? null, data_keys: 0, v1_secrets: 0 };
      uses.set(key, use);
      return use;
    };
    for (const dataKey of await this.dataKeys.all()) {
      const use = uses.get(dataKey.wrapped_by) ?? start(dataKey.wrapped_by, await this.masterKeyOf(dataKey));
      use.data_keys += 1;
    }
    for (const key of await this.v1.keyIds()) {
      const use =
        uses.get(key) ??
        start(
          key,
          this.keyring.masterKeys.find(({ name }) => name === key),
        );
      use.v1_secrets += 1;
    }
    return [...uses.values()];
  }

  private masterKeyOf(dataKey: DataKey): Promise<MasterKey | undefined> {
    return this.keyring.masterKeyOf(dataKey).catch((error: unknown) => {
      if (error instanceof WrongKeyError) return undefined;
      throw error;
    });
  }
}
