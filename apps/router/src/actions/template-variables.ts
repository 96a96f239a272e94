import { type Answer, type BotEvent, type ConversationState, type Tenant } from '#contracts';
import { STATE } from '../conversations/state.js';
import type { ActionContext } from './action.js';

export type TemplateVariables = BotEvent & Pick<Tenant, 'vars'> & { state?: ConversationState };

/** What these templates may read. Without `changedState` the stored one is looked up, if one of them names it. */
export async function variablesFor(
  templates: readonly string[],
  { event, tenant, situation }: ActionContext,
  changedState?: Answer['state'],
): Promise<TemplateVariables> {
  const mention = (name: string): boolean => templates.some((template) => template.includes(name));
  const known = mention('vars') ? { ...event, vars: tenant.vars } : event;
  return mention('state') ? { ...known, state: changedState ?? (await situation.load(STATE)).state } : known;
}
