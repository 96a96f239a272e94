import { Injectable } from '@nestjs/common';
import { type ConversationState, jsonBytes, LIMITS, renderTemplate, type StateChange } from '#contracts';
import type { Action, ActionContext, ActionResult } from '../actions/action.js';
import { permanent } from '../actions/permanent.js';
import { fillInTurn } from '../actions/template-variables.js';
import { STATE } from './state.js';

async function changed(change: StateChange, context: ActionContext): Promise<ConversationState> {
  if (change === 'clear') return {};
  const { state } = await context.situation.load(STATE);
  const templates = Object.values(change).filter((value) => typeof value === 'string');
  return fillInTurn(templates, context, state, (variables) => {
    const merged = new Map(Object.entries(state));
    for (const [key, value] of Object.entries(change)) {
      if (value === null) merged.delete(key);
      else merged.set(key, typeof value === 'string' ? renderTemplate(value, variables) : value);
    }
    return Object.fromEntries(merged);
  });
}

/** Changes the conversation's state from the configuration alone. */
@Injectable()
export class SetStateAction implements Action<'set_state'> {
  readonly key = 'set_state';

  async run(change: StateChange, context: ActionContext): Promise<ActionResult> {
    const state = await changed(change, context);
    if (jsonBytes(state) <= LIMITS.stateBytes)
      return { answer: { state, state_ttl_seconds: context.route.state_ttl_seconds } };
    const detail = `"set_state" would take the state over ${LIMITS.stateBytes} bytes`;
    return permanent('state_too_large', detail);
  }
}
