import { TEMPLATE_REFUSED } from '#contracts';
import { type Fields, readFields, readId } from '../../shared/fields.js';
import { readWord } from './graph-inquiry.js';
import { readReason, readTemplateName, type TemplateName } from './templates.js';

/** The other events, such as `FLAGGED` and `LOCKED`, do not say whether the template can be sent. */
const STATUSES = new Set([
  'APPROVED',
  'PENDING',
  'REJECTED',
  'PAUSED',
  'DISABLED',
  'IN_APPEAL',
  'PENDING_DELETION',
  'ARCHIVED',
  'LIMIT_EXCEEDED',
]);

const NUMBER_FIELDS = new Set([
  'phone_number_quality_update',
  'business_capability_update',
  'account_update',
  'account_alerts',
]);

export interface TemplateChange extends TemplateName {
  platformId: string | undefined;
  aspect: 'status' | 'quality' | 'category';
  value: string;
  reason: string | null;
}

/** `templates` and `numbers` say only that Meta should be asked about them again. */
export type AccountNews =
  { about: 'template'; change: TemplateChange } | { about: 'templates' | 'numbers' | 'nothing' };

function readAspect(field: string, value: Fields): [TemplateChange['aspect'], string | undefined] {
  if (field === 'message_template_quality_update') return ['quality', readWord(value.new_quality_score)];
  if (field === 'template_category_update') return ['category', readWord(value.new_category)];
  const event = field === 'message_template_status_update' ? readWord(value.event) : undefined;
  if (event === 'REINSTATED') return ['status', 'APPROVED'];
  return ['status', event && STATUSES.has(event) ? event : undefined];
}

/** What one of Meta's account webhooks changes. It takes any JSON. */
export function readAccountNews(field: string, payload: unknown): AccountNews {
  if (NUMBER_FIELDS.has(field)) return { about: 'numbers' };
  if (field !== TEMPLATE_REFUSED && !/^(message_)?template_/.test(field)) return { about: 'nothing' };
  const fields = readFields(payload);
  const named = readTemplateName(fields.message_template_name, fields.message_template_language);
  const [aspect, value] = readAspect(field, fields);
  if (!named || value === undefined) return { about: 'templates' };
  const platformId = readId(fields.message_template_id);
  return {
    about: 'template',
    change: { ...named, platformId, aspect, value, reason: readReason(fields.reason) },
  };
}
