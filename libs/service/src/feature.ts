import type { Provider, Type } from '@nestjs/common';
import type { EntitySchema } from 'typeorm';
import type { Migration } from '#database';

/** One folder's part of a service. */
export interface Feature {
  controllers?: Type[];
  providers?: Provider[];
  migrations?: Migration[];
  entities?: EntitySchema[];
}

export function combine(...features: Feature[]): Required<Feature> {
  return {
    controllers: features.flatMap(({ controllers = [] }) => controllers),
    providers: features.flatMap(({ providers = [] }) => providers),
    migrations: features.flatMap(({ migrations = [] }) => migrations),
    entities: features.flatMap(({ entities = [] }) => entities),
  };
}
