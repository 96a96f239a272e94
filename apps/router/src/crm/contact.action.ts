import { Injectable } from '@nestjs/common';
import type { CrmRule } from '#contracts';
import type { Action, ActionContext, ActionResult } from '../actions/action.js';
import { fillFields } from './contact.js';

/** Answers as a handler would that wants its user in the CRM. */
@Injectable()
export class ContactAction implements Action<'crm'> {
  readonly key = 'crm';

  async run({ contact }: CrmRule, context: ActionContext): Promise<ActionResult> {
    if (!context.event.user) return { answer: {} };
    return { answer: { crm: { contact: await fillFields(contact, context, context.decided) } } };
  }
}
