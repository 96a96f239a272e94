import { type Cause, quote, type TemplateAnswer, type TemplateUse, toTemplateLanguage } from '#contracts';
import { faultOfUse, misfitOf } from './template-fit.js';

const REMEDIES = new Map([
  ['PENDING', 'wait for Meta to review it'],
  ['IN_APPEAL', 'wait for Meta to decide'],
  ['PAUSED', 'wait for the pause to end, or use another'],
  ['REJECTED', 'edit it in WhatsApp Manager, or create another'],
]);

/** Why a send with this template would fail, given what is known of the template. */
export function refusalOfTemplate(use: TemplateUse, known: TemplateAnswer): Cause | undefined {
  const template = `template ${quote(use.name)} in ${toTemplateLanguage(use.language)}`;
  const unavailable = (detail: string): Cause => ({ reason: 'template_unavailable', detail });
  if (known.kind === 'missing') {
    const remedy =
      known.languages.length > 0 ? `it exists in ${known.languages.join(', ')}` : 'create it first';
    return unavailable(`the tenant has no ${template}; ${remedy}`);
  }
  if (known.kind === 'found' && known.template.status !== 'APPROVED') {
    const { status, reason } = known.template;
    const remedy = REMEDIES.get(status) ?? 'use another';
    return unavailable(`the ${template} is ${status}${reason ? ` (${reason})` : ''}; ${remedy}`);
  }
  const fault =
    faultOfUse(use) ?? (known.kind === 'found' ? misfitOf(known.template.components, use) : undefined);
  return fault === undefined ? undefined : { reason: 'invalid_template', detail: `${template}: ${fault}` };
}
