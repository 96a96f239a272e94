import { z } from 'zod';
import { isRecord } from '../json.js';
import { LIMITS } from '../limits.js';
import { nameSchema, normalizeLanguage } from '../primitives.js';
import { buttonsSchema } from '../reply.js';
import { closedObject, oneOrMany, quote, suggest } from '../validation.js';
import { routeSchema } from './route.js';
import { templateSchema } from './template.js';

const languageSchema = z
  .string()
  .overwrite(normalizeLanguage)
  .regex(/^[a-z]{2,3}(-[a-z\d]{2,8}){0,3}$/, 'must be a language code, such as "es" or "pt-BR"');

const messageSchema = z.preprocess(
  (value) => (isRecord(value) ? value : { text: value }),
  closedObject({ text: templateSchema, buttons: buttonsSchema.optional() }),
);
export type TenantMessage = z.infer<typeof messageSchema>;

export const tenantSchema = closedObject({
  id: nameSchema,
  /** The first is the fallback. Left out, they are the languages of `messages` in the order written. */
  languages: oneOrMany(languageSchema).optional(),
  messages: z.record(languageSchema, z.record(z.string().max(64), messageSchema)).default({}),
  routes: z.array(routeSchema).max(LIMITS.routesPerTenant).default([]),
})
  .transform(({ id, languages, messages, routes }) => {
    const written = Object.keys(messages);
    return { id, languages: languages ?? (written.length > 0 ? written : ['en']), messages, routes };
  })
  .superRefine(({ languages, messages, routes }, context) => {
    const refuse = (path: (string | number)[], message: string): void =>
      context.addIssue({ code: 'custom', path, message });

    for (const language of Object.keys(messages)) {
      if (!languages.includes(language))
        refuse(['messages', language], `${quote(language)} is not in "languages"`);
    }
    const [fallback = ''] = languages;
    const known = Object.keys(messages[fallback] ?? {});
    routes.forEach(({ name, reply }, index) => {
      if (reply?.message !== undefined && !known.includes(reply.message)) {
        refuse(
          ['routes', index, 'reply', 'message'],
          `no message ${quote(reply.message)} in the fallback language "${fallback}"${suggest(reply.message, known)}`,
        );
      }
      if (name !== undefined && routes.findIndex((route) => route.name === name) < index) {
        refuse(['routes', index, 'name'], `an earlier route is also named ${quote(name)}`);
      }
    });
  });
export type Tenant = z.infer<typeof tenantSchema>;
