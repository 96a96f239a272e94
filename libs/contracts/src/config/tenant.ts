import { z } from 'zod';
import { isRecord } from '../json.js';
import { LIMITS } from '../limits.js';
import { nameSchema, normalizeLanguage } from '../primitives.js';
import { oneOrMany, type Path, quote, suggest } from '../validation.js';
import { templateUseSchema } from '../whatsapp-template.js';
import { tenantLimitsSchema } from './allowances.js';
import { listOf, section, unique, unlessMissing, wholeNumber } from './fields.js';
import { retentionSchema } from './retention.js';
import { checkTrimmings, routeSchema, trimmingsShape } from './route.js';
import { templateSchema } from './template.js';

const languageSchema = z
  .string()
  .overwrite(normalizeLanguage)
  .regex(/^[a-z]{2,3}(-[a-z\d]{2,8}){0,3}$/, 'must be a language code, such as "es" or "pt-BR"');

const messageSchema = z.preprocess(
  (value) => (isRecord(value) ? value : { text: value }),
  section({ text: templateSchema, ...trimmingsShape }).superRefine(checkTrimmings),
);
export type TenantMessage = z.infer<typeof messageSchema>;

const catalogSchema = z.preprocess(
  (value) => value ?? {},
  z.record(z.string().max(64), messageSchema, {
    error: unlessMissing('must hold messages by name, such as welcome: "Hello"'),
  }),
);

const messagesSchema = z.preprocess(
  (value, context) => {
    // Two spellings of one language would otherwise overwrite each other.
    const seen = new Set<string>();
    for (const typed of isRecord(value) ? Object.keys(value) : []) {
      const language = normalizeLanguage(typed);
      if (seen.has(language))
        context.addIssue({ code: 'custom', path: [typed], message: `${quote(language)} is listed twice` });
      seen.add(language);
    }
    return value;
  },
  z.record(languageSchema, catalogSchema, { error: unlessMissing('must hold languages, such as "en"') }),
);

const writtenTenantSchema = section({
  id: nameSchema,
  /** The first is the fallback. Left out, they are the languages of `messages` in the order written. */
  languages: oneOrMany(languageSchema).optional(),
  messages: messagesSchema.default({}),
  routes: unique(listOf(routeSchema, LIMITS.routesPerTenant), 'name').default([]),
  /** Sent in place of a WhatsApp message whose window is closed. `{{text}}` in its `parameters` is that message's. */
  fallback_template: templateUseSchema.optional(),
  /** How many turns in a row a conversation may take with a machine. 0 sets no limit. */
  loop_guard: wholeNumber(0, 10_000).optional(),
  limits: tenantLimitsSchema.optional(),
  retention: retentionSchema.optional(),
  /** Its work waits. Left out of an edit, it stays as it is. */
  suspended: z.boolean('must be true or false').optional(),
});
type WrittenTenant = z.infer<typeof writtenTenantSchema>;

function languagesOf({ languages, messages }: WrittenTenant): string[] {
  const written = Object.keys(messages);
  return languages ?? (written.length > 0 ? written : ['en']);
}

function checkMessages(tenant: WrittenTenant, context: z.RefinementCtx): void {
  const refuse = (path: Path, message: string): void => context.addIssue({ code: 'custom', path, message });
  const languages = languagesOf(tenant);
  for (const language of Object.keys(tenant.messages)) {
    if (!languages.includes(language))
      refuse(['messages', language], `${quote(language)} is not in "languages"`);
  }
  const [fallback = ''] = languages;
  const known = Object.keys(tenant.messages[fallback] ?? {});
  tenant.routes.forEach((route: unknown, index) => {
    const name = isRecord(route) && isRecord(route.reply) ? route.reply.message : undefined;
    if (typeof name !== 'string' || known.includes(name)) return;
    refuse(
      ['routes', index, 'reply', 'message'],
      `no message ${quote(name)} in the fallback language "${fallback}"${suggest(name, known)}`,
    );
  });
}

export const tenantSchema = writtenTenantSchema
  .superRefine(checkMessages, {
    // A mistake inside one route does not hide a missing message in another.
    when: ({ issues }) => issues.every(({ path = [] }) => path[0] === 'routes' && path.length > 1),
  })
  .transform((tenant) => {
    // In one order however it was written, since documents are compared as text.
    const { id, languages: _written, ...rest } = tenant;
    return { id, languages: languagesOf(tenant), ...rest };
  });
export type Tenant = z.infer<typeof tenantSchema>;
