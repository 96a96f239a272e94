import { z } from 'zod';
import { actorSchema } from '../audit.js';
import {
  applyReportSchema,
  configChangeSchema,
  configurationSchema,
  VERSION_MAX,
} from '../config/configuration.js';
import { nameSchema } from '../primitives.js';
import { closedObject } from '../validation.js';
import { type Operations, pageSchema, pageSizeSchema } from './operation.js';

export { allowKeptSecrets } from '../config/kept-secret-schema.js';
export { configFileSchema } from '../config-file/schema.js';

const configVersionSchema = z.object({
  version: z.int(),
  at: z.iso.datetime(),
  actor: actorSchema,
  /** Whether a rollback made it. */
  rollback: z.boolean(),
  changes: z.array(configChangeSchema),
});
export type ConfigVersion = z.infer<typeof configVersionSchema>;

const itemsSchema = z.array(z.looseObject({ id: z.string() }));
const exportSchema = z.object({
  version: z.int(),
  tenants: itemsSchema,
  bots: itemsSchema,
  profiles: itemsSchema,
  handlers: itemsSchema,
  queues: itemsSchema,
});
export type ConfigExport = z.infer<typeof exportSchema>;

const versionSchema = z.coerce.number('must be the number of a version').int().min(0).max(VERSION_MAX);
const flagSchema = z.stringbool().default(false);

const editQueryShape = {
  dry_run: flagSchema.describe('Change nothing, and list the difference field by field.'),
  if_version: versionSchema
    .optional()
    .describe('Answer 412 if something would change and another version is in force.'),
};

const byVersion = z.object({ version: versionSchema });

export const configApi = {
  apply: {
    method: 'POST',
    path: '/v1/config',
    summary: 'Apply a configuration file',
    description:
      'All or nothing. A key applies to its own tenant and the bots that it owns. `{ "keep": true }` in place of a secret keeps the stored one. A file with a `version` gets 409 if it would change an item that has changed since.',
    access: ['manage'],
    query: closedObject({
      prune: flagSchema.describe('Also remove what the file leaves out.'),
      ...editQueryShape,
    }),
    body: z.unknown(),
    bodyDescribedAs: configurationSchema,
    example: {
      query: { dry_run: 'true' },
      body: { tenants: [{ id: 'acme', routes: [{ reply: { text: 'Hello' } }] }] },
    },
    answer: applyReportSchema,
  },
  export: {
    method: 'GET',
    path: '/v1/config',
    summary: 'Export the configuration as a file that applies back',
    description: 'Each secret is `{ "keep": true }`. A key gets its own tenant and the bots that it owns.',
    access: ['manage'],
    query: closedObject({
      tenant_id: nameSchema.optional(),
      version: versionSchema.optional().describe('An earlier version, instead of the one in force.'),
    }),
    answer: exportSchema,
  },
  schema: {
    method: 'GET',
    path: '/v1/config/schema.json',
    summary: 'Get the JSON Schema of a configuration file, for editors',
    access: 'public',
    answer: z.looseObject({ $schema: z.string() }),
  },
  listVersions: {
    method: 'GET',
    path: '/v1/config/versions',
    summary: 'List versions of the configuration, newest first',
    description: "A key gets the versions of its tenant's part, which are numbered by themselves.",
    access: ['manage'],
    query: closedObject({ cursor: versionSchema.optional(), limit: pageSizeSchema }),
    answer: pageSchema(configVersionSchema),
  },
  getVersion: {
    method: 'GET',
    path: '/v1/config/versions/{version}',
    summary: 'Show what a version changed, field by field',
    access: ['manage'],
    params: byVersion,
    answer: configVersionSchema,
  },
  rollBack: {
    method: 'POST',
    path: '/v1/config/versions/{version}/rollback',
    summary: 'Go back to a version',
    description:
      'It makes a new version. Suspension stays as it is, and so does each secret that still has its place.',
    access: ['manage'],
    params: byVersion,
    query: closedObject({
      ...editQueryShape,
      restore_secrets: flagSchema.describe("Bring back that version's secrets too."),
    }),
    answer: applyReportSchema,
  },
} as const satisfies Operations;
