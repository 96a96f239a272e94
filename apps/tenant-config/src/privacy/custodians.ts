import { Injectable, type OnApplicationShutdown } from '@nestjs/common';
import { Broker, BrokerClient } from '#broker';
import { CHANNELS } from '#contracts';
import {
  IDENTIFY_PATTERN,
  type Person,
  privacyPatternOf,
  type Step,
  STEP_ROWS_MAX,
  type StepAnswer,
} from '#privacy';
import { servicesFor } from './progress.js';

const STEP_ROWS_MIN = 20;

/** The way to each service's part in exports and erasures. */
@Injectable()
export class Custodians implements OnApplicationShutdown {
  private readonly client: BrokerClient;

  constructor(broker: Broker) {
    this.client = new BrokerClient(broker, [
      IDENTIFY_PATTERN,
      ...servicesFor([...CHANNELS]).map(privacyPatternOf),
    ]);
  }

  identify(person: Person): Promise<Person> {
    return this.client.ask<Person>(IDENTIFY_PATTERN, person);
  }

  /** A step that has failed may have been too large, so each try is smaller. */
  take(service: string, step: Omit<Step, 'rows'>, failures: number): Promise<StepAnswer> {
    const rows = Math.max(STEP_ROWS_MIN, Math.floor(STEP_ROWS_MAX / 4 ** failures));
    return this.client.ask<StepAnswer>(privacyPatternOf(service), { ...step, rows } satisfies Step);
  }

  onApplicationShutdown(): Promise<void> {
    return this.client.close();
  }
}
