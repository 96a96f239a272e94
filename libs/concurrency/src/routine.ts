import type { BeforeApplicationShutdown, OnApplicationBootstrap } from '@nestjs/common';
import type { Pump } from './pump.js';

/** A provider whose pump runs for as long as its service does, and stops while the connections are still open. */
export abstract class Routine implements OnApplicationBootstrap, BeforeApplicationShutdown {
  protected abstract readonly pump: Pump;

  onApplicationBootstrap(): void {
    this.pump.start();
  }

  beforeApplicationShutdown(): Promise<void> {
    return this.pump.stop();
  }
}
