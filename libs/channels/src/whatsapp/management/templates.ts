import {
  type TemplateDefinition,
  type TemplateDraft,
  templateLanguageSchema,
  templateNameSchema,
  toTemplateLanguage,
  type WhatsAppBot,
} from '#contracts';
import { type Fields, readFields, readId, readList } from '../../shared/fields.js';
import type { Inquiry } from '../../shared/inquiry.js';
import { graphRequest } from '../request.js';
import { graphInquiry, type GraphPage, queryOf, readPage, readWord } from './graph-inquiry.js';

const FIELDS = 'id,name,language,status,category,components,parameter_format,quality_score,rejected_reason';
const TEMPLATES_PER_PAGE = 100;

/** A business account, and a token that reaches it. */
export interface AccountAccess {
  business_account_id: string;
  access_token: string;
}

export interface TemplateName {
  name: string;
  language: string;
}

export interface MetaTemplate extends TemplateName, TemplateDefinition {
  platform_id: string;
  quality: string | null;
  parameter_format: string;
}

export function readTemplateName(givenName: unknown, givenLanguage: unknown): TemplateName | undefined {
  const name = templateNameSchema.safeParse(givenName).data;
  const language = templateLanguageSchema.safeParse(givenLanguage).data;
  return name && language ? { name, language: toTemplateLanguage(language) } : undefined;
}

export function readReason(value: unknown): string | null {
  const reason = readWord(value);
  return reason === undefined || reason === 'NONE' ? null : reason;
}

function readTemplate(fields: Fields): MetaTemplate | undefined {
  const named = readTemplateName(fields.name, fields.language);
  const [platform_id, status] = [readId(fields.id), readWord(fields.status)];
  if (!named || !platform_id || !status || status === 'DELETED') return undefined;
  return {
    ...named,
    platform_id,
    status,
    reason: readReason(fields.rejected_reason),
    category: readWord(fields.category) ?? 'UNKNOWN',
    quality: readWord(readFields(fields.quality_score).score) ?? null,
    parameter_format: readWord(fields.parameter_format) ?? 'POSITIONAL',
    components: [...readList(fields.components)],
  };
}

function pathOf({ business_account_id }: AccountAccess): string {
  return `/${business_account_id}/message_templates`;
}

export function listTemplates(
  bot: WhatsAppBot,
  account: AccountAccess,
  after?: string,
): Inquiry<GraphPage<MetaTemplate>> {
  const query = queryOf({ fields: FIELDS, limit: String(TEMPLATES_PER_PAGE), after });
  return graphInquiry(graphRequest(bot, account, 'GET', pathOf(account) + query), (body) =>
    readPage(body, readTemplate),
  );
}

export function createTemplate(
  bot: WhatsAppBot,
  account: AccountAccess,
  draft: TemplateDraft,
): Inquiry<MetaTemplate> {
  const isNamed = /\{\{\s*[a-z_]\w*\s*\}\}/.test(JSON.stringify(draft.components));
  const body = {
    name: draft.name,
    language: toTemplateLanguage(draft.language),
    category: draft.category.toUpperCase(),
    parameter_format: (draft.parameter_format ?? (isNamed ? 'named' : 'positional')).toUpperCase(),
    components: draft.components,
  };
  // The answer has the id, the status, and the category that Meta chose.
  return graphInquiry(graphRequest(bot, account, 'POST', pathOf(account), body), (answer) =>
    readTemplate({ status: 'PENDING', ...body, ...answer }),
  );
}

/** Without `platformId`, Meta deletes every language of the name. */
export function deleteTemplate(
  bot: WhatsAppBot,
  account: AccountAccess,
  name: string,
  platformId?: string,
): Inquiry<true> {
  const path = pathOf(account) + queryOf({ name, hsm_id: platformId });
  return graphInquiry(graphRequest(bot, account, 'DELETE', path), ({ success }) =>
    success === true ? true : undefined,
  );
}
