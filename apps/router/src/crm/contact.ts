import { type Answer, CRM_LIMITS, deriveId, renderTemplate } from '#contracts';
import type { ActionContext } from '../actions/action.js';
import { fillInTurn } from '../actions/template-variables.js';
import type { Contact, Fields } from './news.js';

const DEFAULT_FIELDS = { firstname: '{{user.name}}', phone: '{{#user.phone}}+{{user.phone}}{{/user.phone}}' };

/** A field that comes out blank is left out, so that what the bot does not know erases nothing. */
export async function fillFields(
  templates: Record<string, string>,
  context: ActionContext,
  { state }: Answer,
): Promise<Fields> {
  const filled = await fillInTurn(Object.values(templates), context, state, (variables) =>
    Object.entries(templates).map(([name, template]): [string, string] => [
      name,
      renderTemplate(template, variables).trim().slice(0, CRM_LIMITS.fieldLength),
    ]),
  );
  return Object.fromEntries(filled.filter(([, value]) => value !== ''));
}

/** The event's user, with the answer's fields over the tenant's. They are one contact in all its bots and chats. */
export async function contactOf(answer: Answer, context: ActionContext): Promise<Contact | undefined> {
  const { tenant_id, channel, user } = context.event;
  if (!user) return undefined;
  const fields = await fillFields(context.tenant.crm?.contact ?? DEFAULT_FIELDS, context, answer);
  for (const [name, value] of Object.entries(answer.crm?.contact ?? {}))
    if (value !== null) fields[name] = value;
  return { id: deriveId('contact', tenant_id, channel, user.id), fields };
}
