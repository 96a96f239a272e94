import { z } from 'zod';
import { digitsSchema, nameSchema } from '../primitives.js';
import { closedObject, oneOf } from '../validation.js';
import {
  templateDraftShape,
  templateLanguageSchema,
  templateNameSchema,
  toTemplateLanguage,
} from '../whatsapp-template.js';
import { byGuid, type Operations, pageSchema, pageSizeSchema } from './operation.js';

const wordSchema = z
  .string()
  .regex(/^\w{1,64}$/, "must be one of Meta's words, such as APPROVED or UTILITY")
  .toUpperCase();

const viewerShape = { tenant_id: nameSchema.optional() };
const accountShape = { bot_id: nameSchema.optional(), business_account_id: digitsSchema.optional() };
const choiceShape = { tenant_id: nameSchema, ...accountShape };

const shownSchema = z.looseObject({
  id: z.guid(),
  tenant_id: z.string(),
  shared: z.boolean().describe("It is the business account's, and not this tenant's to delete."),
  bot_id: z.string(),
  business_account_id: z.string(),
  platform_id: z.string(),
  name: z.string(),
  language: z.string(),
  status: z.string(),
  reason: z.string().nullable(),
  category: z.string(),
  quality: z.string().nullable(),
  parameter_format: z.string(),
  components: z.array(z.unknown()),
  updated_at: z.iso.datetime(),
});

export const templatesApi = {
  list: {
    method: 'GET',
    path: '/v1/templates',
    summary: 'List WhatsApp templates',
    access: ['read'],
    query: closedObject({
      ...viewerShape,
      ...accountShape,
      name: templateNameSchema.optional(),
      language: templateLanguageSchema.transform(toTemplateLanguage).optional(),
      status: wordSchema.optional(),
      category: wordSchema.optional(),
      cursor: z.guid('must be the next_cursor of a page').optional(),
      limit: pageSizeSchema,
    }),
    answer: pageSchema(shownSchema),
  },
  get: {
    method: 'GET',
    path: '/v1/templates/{id}',
    summary: 'Show a template',
    access: ['read'],
    params: byGuid,
    query: closedObject(viewerShape),
    answer: shownSchema,
  },
  create: {
    method: 'POST',
    path: '/v1/templates',
    summary: 'Submit a template to Meta',
    access: ['manage'],
    body: closedObject({ ...choiceShape, ...templateDraftShape }),
    example: {
      body: {
        tenant_id: 'acme',
        bot_id: 'meta-app',
        name: 'order_shipped',
        language: 'en',
        category: 'utility',
        components: [{ type: 'BODY', text: 'Your order has shipped.' }],
      },
    },
    status: 201,
    answer: shownSchema,
  },
  sync: {
    method: 'POST',
    path: '/v1/templates/sync',
    summary: "Fetch a business account's templates from Meta now",
    access: ['manage'],
    body: closedObject(choiceShape),
    example: { body: { tenant_id: 'acme', bot_id: 'meta-app' } },
    answer: z.looseObject({
      bot_id: z.string(),
      business_account_id: z.string(),
      synced_at: z.iso.datetime(),
    }),
  },
  remove: {
    method: 'DELETE',
    path: '/v1/templates/{id}',
    summary: 'Delete a template at Meta',
    access: ['manage'],
    params: byGuid,
    query: closedObject({ ...viewerShape, all_languages: oneOf(['true', 'false']).optional() }),
    status: 204,
  },
} as const satisfies Operations;
