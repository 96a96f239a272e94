import type { BotEvent, ConversationState, Tenant } from '#contracts';
import { STATE } from '../conversations/state.js';
import type { ActionContext } from './action.js';

export type TemplateVariables = BotEvent & Pick<Tenant, 'vars'> & { state?: ConversationState };

/** What these templates may read. The state is as the route has left it so far, and is looked up only if one names it. */
export async function variablesFor(
  templates: readonly string[],
  { event, tenant, decided, situation }: ActionContext,
): Promise<TemplateVariables> {
  const mention = (name: string): boolean => templates.some((template) => template.includes(name));
  const known = mention('vars') ? { ...event, vars: tenant.vars } : event;
  return mention('state') ? { ...known, state: decided.state ?? (await situation.load(STATE)).state } : known;
}
