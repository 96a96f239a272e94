import { z } from 'zod';
import { listOf, section, unique, unlessMissing, wholeNumber } from '../../config/fields.js';
import { signedEndpointShape } from '../../config/handler.js';
import { baseUrlSchema, bearerSchema } from '../../config/outside-service.js';
import { checkOverlap } from '../../config/overlap.js';
import { retrySchemaOf } from '../../config/retry.js';
import { templateSchema } from '../../config/template.js';
import { jsonBytes } from '../../json.js';
import { nameSchema, typedText } from '../../primitives.js';
import { HOUR_MS } from '../../units.js';
import { closedObject, oneOf, oneOrMany } from '../../validation.js';

export const CRM_LIMITS = {
  webhooks: 5,
  fields: 50,
  fieldsBytes: 64 * 1024,
  /** A filled template is cut to this. */
  fieldLength: 4096,
  transcriptEntries: 500,
  transcriptBytes: 512 * 1024,
} as const;

export const CRM_EVENT_TYPES = ['contact.updated', 'ticket.closed'] as const;

const fieldNameSchema = z
  .string()
  .regex(
    /^(?!relevo_)[a-z][a-z\d_]{0,99}$/,
    'must be up to 100 lower-case letters, digits or underscores, start with a letter, and not with "relevo_"',
  );

function fieldsOf<Value>(value: z.ZodType<Value>): z.ZodType<Record<string, Value>> {
  const { fields: countMax, fieldsBytes } = CRM_LIMITS;
  return z
    .record(fieldNameSchema, value, { error: unlessMissing('must hold values by name, such as "email"') })
    .refine((fields) => Object.keys(fields).length <= countMax, `must have at most ${countMax} fields`)
    .refine((fields) => jsonBytes(fields) <= fieldsBytes, `must be at most ${fieldsBytes} bytes as JSON`);
}

const templatesSchema = fieldsOf(templateSchema);
const timeoutSchema = wholeNumber(1, 120_000).default(15_000).describe('For one call.');
const stageIdSchema = typedText(z.string().min(1).max(100));

const hubspotSchema = section({
  token: bearerSchema.describe('A service key, or the access token of a private app.'),
  base_url: baseUrlSchema.optional().describe('Left out, https://api.hubapi.com.'),
  pipeline: stageIdSchema.default('0').describe('The id of the pipeline that closed tickets are logged in.'),
  stage: stageIdSchema.default('4').describe('The id of their status in that pipeline.'),
  ticket_fields: fieldsOf(typedText(z.string().max(CRM_LIMITS.fieldLength)))
    .optional()
    .describe('More properties for every ticket, such as those that the account requires.'),
  requests_per_second: wholeNumber(1, 100).default(8).describe('For all replicas together.'),
  timeout_ms: timeoutSchema,
});
export type HubspotSettings = z.infer<typeof hubspotSchema>;

const webhookSchema = section({
  name: nameSchema.describe('Deliveries that are waiting follow it when "url" changes.'),
  ...signedEndpointShape,
  events: oneOrMany(oneOf(CRM_EVENT_TYPES)).optional().describe('Left out, all of them.'),
  timeout_ms: timeoutSchema,
}).superRefine(checkOverlap('previous_secret'));
export type CrmWebhook = z.infer<typeof webhookSchema>;

export const crmSettingsSchema = section({
  hubspot: hubspotSchema.optional().describe('Keeps contacts and closed tickets in HubSpot.'),
  webhooks: unique(listOf(webhookSchema, CRM_LIMITS.webhooks), 'name')
    .optional()
    .describe('Posts them to any other system, signed.'),
  contact: templatesSchema
    .optional()
    .describe('Templates for the fields of every write of a contact. Left out, "firstname" and "phone".'),
  retry: retrySchemaOf({ attempts: 36, initial_delay_ms: 1000, max_delay_ms: HOUR_MS }).describe(
    'For each delivery. Left out, it is tried for about 18 hours.',
  ),
}).refine(({ hubspot, webhooks = [] }) => hubspot !== undefined || webhooks.length > 0, {
  error: 'needs "hubspot" or "webhooks"',
  when: ({ issues }) => issues.length === 0,
});
export type CrmSettings = z.infer<typeof crmSettingsSchema> & {
  /** Set by resolving, and refused in a document: it is a profile's, so the tenant may not learn its addresses. */
  isOperators?: true;
};

export const crmRuleSchema = section({
  contact: templatesSchema.describe("Templates for fields, beside those of the tenant's own list."),
});
export type CrmRule = z.infer<typeof crmRuleSchema>;

const fieldValueSchema = z.union(
  [z.string().max(CRM_LIMITS.fieldLength), z.number(), z.boolean(), z.null()],
  `must be a number, true, false or a text of up to ${CRM_LIMITS.fieldLength} characters`,
);

export const crmAnswerSchema = closedObject({ contact: fieldsOf(fieldValueSchema).nullish() });
