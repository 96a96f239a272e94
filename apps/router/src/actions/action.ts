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

export type ActionKey = 'reply' | 'http';

/** What a route does with an event. An action decides; the processor commits, retries and buries. */
export interface Action<Key extends ActionKey> {
  /** How many conversations may be in it at once, unless the route says. */
  readonly defaultConcurrency?: number;
  run(options: NonNullable<Route[Key]>, context: ActionContext): Promise<ActionResult>;
}
