import { type Answer, type BotEvent, type ConversationState, type Tenant } from '#contracts';
import { STATE } from '../conversations/state.js';
import type { ActionContext } from './action.js';
import { answerTime } from './answer-time.js';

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

/** For filling many templates at once, or one without a bound: each variable may be megabytes of JSON. */
export async function fillInTurn<Filled>(
  templates: readonly string[],
  context: ActionContext,
  changedState: Answer['state'],
  fill: (variables: TemplateVariables) => Filled,
): Promise<Filled> {
  const variables = await variablesFor(templates, context, changedState);
  return answerTime.spend(context.tenant.id, () => fill(variables));
}
