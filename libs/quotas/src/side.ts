import type { Direction, Stage } from '#contracts';
import type { Terms } from '#lanes';

export const SIDE = Symbol('side');

/** A service, and the half of each tenant's limits that it keeps. */
export interface Side {
  stage: Stage;
  schema: string;
  direction: Direction;
  /** Which jobs a suspension holds there. */
  suspends: NonNullable<Terms['suspended']>;
}
