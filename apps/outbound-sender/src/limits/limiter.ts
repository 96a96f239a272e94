import type { Provider } from '@nestjs/common';
import { RateLimiter } from '#rate-limit';
import { OptionalRedis } from '#redis';
import { ReplicaCount } from './replica-count.js';

export const limiterProvider: Provider = {
  provide: RateLimiter,
  inject: [OptionalRedis, ReplicaCount],
  useFactory: (redis: OptionalRedis, replicas: ReplicaCount) =>
    new RateLimiter(redis, () => replicas.current),
};
