import type { Answer, BotEvent, ConversationState, Route, Tenant } from '#contracts';
import type { Setback } from '#lanes';
import type { Span } from '#telemetry';

export interface ActionContext {
  event: BotEvent;
  tenant: Tenant;
  /** Counts from 1. */
  attempt: number;
  /** By the wall clock. Infinity for an event with no deadline. */
  handleByMs: number;
  span: Span;
  /** A query, so call it only when the state is needed. */
  loadState(): Promise<ConversationState>;
}

export type ActionResult = { answer: Answer } | { setback: Setback };

export type ActionKey = 'reply' | 'http' | 'queue';

/** Where the events of several routes wait, under one limit and one breaker. */
export interface CommonGate {
  /** It has a space, so that it is no route's own. */
  name: string;
  concurrency: number;
  /** Other tenants wait there too. */
  isShared: boolean;
}

/** What a route does with an event. An action decides; the processor commits, retries and buries. */
export interface Action<Key extends ActionKey> {
  /** The route's key that configures it. */
  readonly key: Key;
  /** How many conversations may be in it at once, unless the route says. */
  readonly defaultConcurrency?: number;
  /** For an action whose limit is not the route's. */
  gateFor?(options: NonNullable<Route[Key]>, tenant: Tenant): CommonGate;
  gateNamed?(name: string): CommonGate | undefined;
  run(options: NonNullable<Route[Key]>, context: ActionContext): Promise<ActionResult>;
}
