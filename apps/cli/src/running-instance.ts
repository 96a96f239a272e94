import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { codeOf, messageOf } from '#concurrency';
import { check, httpUrlSchema, parseJson } from '#contracts';

/** Where `relevo up` keeps its data, relative to the folder that it runs in. */
export const LOCAL_DIRECTORY = '.relevo';
/** Relative to the same folder: `.relevo/running.json`. */
export const RUNNING_INSTANCE_FILE = join(LOCAL_DIRECTORY, 'running.json');

const runningInstanceSchema = z.object({
  version: z.literal(1),
  url: httpUrlSchema,
  admin_token: z.string().min(1),
  database_url: z.string().optional(),
  /** For a queue worker of one's own. */
  amqp_url: z.string().optional(),
  redis_url: z.string().optional(),
  shards: z.int().optional(),
  /** Its secrets are under a key from its environment, and not the generated one. */
  has_given_key: z.boolean().optional(),
  simulator: z.object({ url: httpUrlSchema, control_token: z.string().min(1) }),
});

/** What `relevo up` tells the other commands about itself. */
export type RunningInstance = z.infer<typeof runningInstanceSchema>;

/** The `relevo up` of a folder, if one has announced itself there. A crash can leave the file behind. */
export async function readRunningInstance(directory = '.'): Promise<RunningInstance | undefined> {
  const file = join(directory, RUNNING_INSTANCE_FILE);
  let text: string;
  try {
    text = await readFile(file, 'utf8');
  } catch (error) {
    if (codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR') return undefined;
    throw new Error(`cannot read ${file}: ${messageOf(error)}`, { cause: error });
  }
  const json = parseJson(text);
  const instance = json.ok ? check(runningInstanceSchema, json.value) : json;
  if (instance.ok) return instance.value;
  throw new Error(`${file} is damaged or from another version of Relevo; restart "relevo up" to rewrite it`);
}
