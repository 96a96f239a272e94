import { LRUCache } from 'lru-cache';
import { type Broker, BrokerClient } from '#broker';
import { Batcher } from '#concurrency';
import { type ApiKey, KEYS_PATTERN, type KeysAnswer, type KeysQuestion } from '#contracts';

const KEYS_KEPT_MAX = 10_000;
const HASHES_PER_QUESTION = 500;

/** Revocations are announced; asking again catches an announcement that died with its sender. */
const RECHECK_AFTER_MS = 10_000;

/** How long a key is believed while tenant-config cannot be asked, and so how long a revoked one can then work. */
const TRUST_MS = 60_000;

/** The tenants' keys that this process has lately seen, by their hash. */
export class KnownKeys {
  private readonly known = new LRUCache<string, ApiKey>({
    max: KEYS_KEPT_MAX,
    ttl: TRUST_MS,
    ttlResolution: 0,
  });
  private readonly client: BrokerClient;
  /** One question at a time, so that a flood of invented keys costs tenant-config little. */
  private readonly asking = new Batcher<string, ApiKey | null>((hashes) => this.ask(hashes), {
    sizeMax: HASHES_PER_QUESTION,
  });
  private announcements = 0;

  constructor(broker: Broker) {
    this.client = new BrokerClient(broker, [KEYS_PATTERN]);
    broker.listen('relevo.config', () => {
      this.announcements += 1;
      this.known.clear();
    });
  }

  /** Null for a key that is revoked or never was. Throws `UnavailableError` when that cannot be known. */
  async find(hash: string): Promise<ApiKey | null> {
    const key = this.known.get(hash);
    if (!key) return this.asking.add(hash);
    if (TRUST_MS - this.known.getRemainingTTL(hash) < RECHECK_AFTER_MS) return key;
    return this.asking.add(hash).catch((error: unknown) => {
      if (this.known.has(hash)) return key;
      throw error;
    });
  }

  close(): Promise<void> {
    return this.client.close();
  }

  private async ask(hashes: string[]): Promise<KeysAnswer> {
    const { announcements } = this;
    const keys = await this.client.ask<KeysAnswer, KeysQuestion>(KEYS_PATTERN, { hashes });
    // An answer that crossed an announcement may hold the very key that was revoked.
    const isCurrent = announcements === this.announcements;
    hashes.forEach((hash, index) => {
      const key = keys[index];
      if (key && isCurrent) this.known.set(hash, key);
      else this.known.delete(hash);
    });
    return keys;
  }
}
