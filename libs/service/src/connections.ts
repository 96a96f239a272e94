import type { DynamicModule } from '@nestjs/common';
import { Broker } from '#broker';
import { Database } from '#database';
import { PlatformClient } from '#egress';
import { OptionalRedis } from '#redis';
import { Keyring, masterKeysOf } from '#secrets';
import { SETTINGS, type Settings } from '#settings';
import { LastGoodCopy, LiveConfig } from '#tenancy';
import type { ServiceDefinition } from './service-definition.js';

/** What the services of one process share. Nothing here waits for the other side, so services start in any order. */
export class Connections {
  readonly database: Database;
  readonly broker: Broker;
  readonly redis: OptionalRedis;
  readonly config: LiveConfig;
  private readonly keyring: Keyring;
  private readonly platforms: PlatformClient;

  constructor(
    private readonly settings: Settings,
    services: readonly ServiceDefinition[],
  ) {
    this.database = new Database({
      url: settings.DATABASE_URL,
      connectionsMax: settings.RELEVO_DATABASE_CONNECTIONS,
      entities: services.flatMap(({ entities = [] }) => entities),
    });
    this.broker = new Broker(settings.AMQP_URL, settings.RELEVO_SHARDS);
    this.redis = new OptionalRedis(settings.REDIS_URL);
    this.keyring = new Keyring(masterKeysOf(settings));
    this.config = new LiveConfig(
      this.broker,
      this.keyring,
      new LastGoodCopy(
        this.database,
        services.map(({ schema }) => schema),
      ),
    );
    this.platforms = new PlatformClient({
      telegram: settings.TELEGRAM_API_ROOT,
      discord: settings.DISCORD_API_ROOT,
      whatsapp: settings.WHATSAPP_API_ROOT,
    });
  }

  /** Makes each of them injectable by its class, in every module. */
  toModule(): DynamicModule {
    const shared = [this.database, this.broker, this.redis, this.keyring, this.config, this.platforms];
    const providers = [
      { provide: SETTINGS, useValue: this.settings },
      ...shared.map((useValue) => ({ provide: useValue.constructor, useValue })),
    ];
    return { module: class ConnectionsModule {}, global: true, providers, exports: providers };
  }

  async close(): Promise<void> {
    await this.config.close();
    this.redis.close();
    await Promise.all([
      this.broker.close(),
      this.database.close(),
      this.platforms.close(),
      this.keyring.close(),
    ]);
  }
}
