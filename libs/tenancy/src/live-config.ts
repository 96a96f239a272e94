import { type Broker, BrokerClient } from '#broker';
import { Batcher, Pump, UnavailableError } from '#concurrency';
import { type Bot, type Configuration, HOUR_MS, type SharedQueue, type Tenant } from '#contracts';
import { type Keyring, ProviderError, SecretError, Unlocked } from '#secrets';
import { createLog, Gauge, OutageLog } from '#telemetry';
import type { LastGoodCopy } from './last-good-copy.js';
import { resolveBots, resolveTenants } from './resolve.js';
import { takeRollCall } from './roll-call.js';
import { mapSecrets } from './secret-fields.js';
import { type Snapshot, type SnapshotAnswer, SNAPSHOT_PATTERN, type SnapshotRequest } from './snapshot.js';
import { mayUseBot } from './tenants-of-bot.js';

/** Changes are announced; asking again catches an announcement that died with its sender. */
const RECHECK_INTERVAL_MS = 10_000;
const IDLE_REST_MS = HOUR_MS;

const log = createLog('config');
const versionInForce = new Gauge(
  'relevo_config_version',
  'The version of the configuration that this process follows',
  [],
);

interface Opened {
  opened: Configuration;
  keys: Unlocked;
}

/** This process's copy of the configuration, with secrets opened, kept current by following tenant-config. */
export class LiveConfig {
  /** The keys of the configuration in force. */
  keys = new Unlocked();
  sharedQueues: readonly SharedQueue[] = [];
  /** Why a configuration could not be opened, until one is. It names no host and no secret. */
  secretsProblem: string | undefined;
  private snapshot: Snapshot | undefined;
  private savedRevision: string | undefined;
  private tenantsById = new Map<string, Tenant>();
  private botsById = new Map<string, Bot>();
  private readonly listeners: (() => void)[] = [];
  private readonly client: BrokerClient;
  /** Resolves when there is first a channel to ask on. */
  private readonly connected: Promise<void>;
  /** Callers share one request, but never one that began before they asked. */
  private readonly fetching = new Batcher<void>(() => this.fetch(), { sizeMax: Infinity });
  private readonly following: Pump;
  private readonly copying: Pump;

  constructor(
    broker: Broker,
    private readonly keyring: Keyring,
    private readonly lastGood: LastGoodCopy,
  ) {
    versionInForce.report(this, [[{}, 0]]);
    this.following = new Pump(() => this.recheck(), new OutageLog(log, 'fetching the configuration'));
    this.copying = new Pump(
      () => this.syncCopy(),
      new OutageLog(log, 'keeping a copy of the configuration'),
      1000,
    );
    let onConnected: () => void;
    this.connected = new Promise((resolve) => (onConnected = resolve));
    this.client = new BrokerClient(broker, [SNAPSHOT_PATTERN], () => {
      onConnected();
      this.following.wake();
    });
    broker.listen('relevo.config', (notice) => {
      if (!takeRollCall(notice, broker, keyring)) this.following.wake();
    });
    this.copying.start();
  }

  get loaded(): boolean {
    return this.snapshot !== undefined;
  }

  get tenantIds(): Iterable<string> {
    return this.tenantsById.keys();
  }

  get bots(): Iterable<Bot> {
    return this.botsById.values();
  }

  tenant(id: string): Tenant | undefined {
    return this.tenantsById.get(id);
  }

  bot(id: string): Bot | undefined {
    return this.botsById.get(id);
  }

  /**
   * Looks something up, and before reporting that it is missing makes sure that this copy is current: it may have
   * been added a moment ago. Throws `UnavailableError` when that cannot be known.
   */
  async find<Found>(lookUp: () => Found | undefined): Promise<Found | undefined> {
    return lookUp() ?? (await this.fetching.add().then(lookUp));
  }

  /** As `find`. A bot that the tenant may not use is missing, so that the tenant cannot learn of it. */
  findBotFor(tenantId: string, botId: string): Promise<Bot | undefined> {
    return this.find(() => {
      const bot = this.bot(botId);
      return bot && mayUseBot(tenantId, bot) ? bot : undefined;
    });
  }

  /** Starts to ask tenant-config for changes. Until then it has its last good copy, and what `find` fetches. */
  follow(): void {
    void this.connected.then(() => this.following.start());
  }

  onChange(listener: () => void): void {
    this.listeners.push(listener);
  }

  async close(): Promise<void> {
    // Not awaited: a request in flight would hold the exit for its whole timeout.
    void this.following.stop();
    await Promise.all([this.copying.stop(), this.client.close()]);
  }

  private async recheck(): Promise<number> {
    await this.fetching.add();
    return RECHECK_INTERVAL_MS;
  }

  private async fetch(): Promise<void> {
    const request: SnapshotRequest = { revision: this.snapshot?.revision };
    const { snapshot, current } = await this.client.ask<SnapshotAnswer>(SNAPSHOT_PATTERN, request);
    if (snapshot && (current || snapshot.version > (this.snapshot?.version ?? -1)))
      this.adopt(snapshot, await this.open(snapshot));
    if (!current) throw new UnavailableError('tenant-config cannot reach Postgres');
  }

  private async syncCopy(): Promise<number> {
    const { snapshot } = this;
    if (!snapshot) {
      const copy = await this.lastGood.load();
      this.savedRevision = copy?.revision;
      const opened = copy && !this.loaded && (await this.open(copy, () => !this.loaded));
      // The current configuration may have come meanwhile.
      if (opened && !this.loaded) this.adopt(copy, opened);
    } else if (snapshot.revision !== this.savedRevision) {
      await this.lastGood.save(snapshot);
      this.savedRevision = snapshot.revision;
    }
    return IDLE_REST_MS;
  }

  private adopt(snapshot: Snapshot, { opened, keys }: Opened): void {
    const [tenants, bots] = [resolveTenants(opened), resolveBots(opened)];
    this.tenantsById = new Map(tenants.map((tenant) => [tenant.id, tenant]));
    this.botsById = new Map(bots.map((bot) => [bot.id, bot]));
    const kept = new Set(snapshot.data_keys.map(({ id }) => id));
    this.keyring.forget(this.snapshot?.data_keys.map(({ id }) => id).filter((id) => !kept.has(id)) ?? []);
    this.keys = keys;
    this.sharedQueues = opened.queues;
    this.secretsProblem = undefined;
    this.snapshot = snapshot;
    log.info('configuration in force', {
      version: snapshot.version,
      tenants: tenants.length,
      bots: bots.length,
    });
    versionInForce.report(this, [[{}, snapshot.version]]);
    this.copying.wake();
    for (const listener of this.listeners) listener();
  }

  private async open(snapshot: Snapshot, stillWanted = (): boolean => true): Promise<Opened> {
    try {
      const keys = await this.keyring.unlock(snapshot.data_keys);
      return { keys, opened: mapSecrets(snapshot, (sealed, owner) => keys.open(sealed, owner)) };
    } catch (error) {
      if (!(error instanceof SecretError) || !stillWanted()) throw error;
      if (error.message !== this.secretsProblem) {
        const detail = error instanceof ProviderError ? error.detail : undefined;
        log.error('the secrets cannot be opened; waiting until they can', { error: error.message, detail });
      }
      this.secretsProblem = error.message;
      // Work must wait for the right key, not fail for want of it.
      throw new UnavailableError(error.message);
    }
  }
}
