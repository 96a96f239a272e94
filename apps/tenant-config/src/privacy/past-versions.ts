import { Injectable } from '@nestjs/common';
import type { Bot, Handler, SharedQueue } from '#contracts';
import { Database, statement } from '#database';
import { SCHEMA } from '../schema.js';
import { botWithout, closedTo } from './mentions.js';

const PAGE_ROWS = 20;

type Key = [version: number, kind: string, id: string, action: string];

interface PastItem {
  key: Key;
  kind: 'bot' | 'handler' | 'queue';
  document: string;
}

const KEY = 'version, kind, id, action';

const SELECT = statement<PastItem>(`
  SELECT json_build_array(${KEY}) AS key, kind, document FROM ${SCHEMA}.config_history
  WHERE (${KEY}) > ($1, $2, $3, $4) AND kind IN ('bot', 'handler', 'queue') AND tenant_id IS DISTINCT FROM $5
    AND strpos(document, to_json($5::text)::text) > 0
  ORDER BY ${KEY} LIMIT ${PAGE_ROWS}`);

/** Does nothing if another tenant's erasure has rewritten the row meanwhile. The next round finds it again. */
const REWRITE = statement(`
  UPDATE ${SCHEMA}.config_history SET document = $6 WHERE (${KEY}) = ($1, $2, $3, $4) AND document = $5`);

function documentWithout(tenantId: string, { kind, document }: PastItem): string | undefined {
  const item: unknown = JSON.parse(document);
  const left =
    kind === 'bot' ? botWithout(tenantId, item as Bot) : closedTo(tenantId, item as Handler | SharedQueue);
  return left === item ? undefined : JSON.stringify(left);
}

/**
 * Takes a tenant out of earlier versions of others' bots, handlers and queues. Its number's token is sealed there with
 * the key of the bot's owner, so destroying its own key is not enough. And a version that named it could not be
 * rolled back to, or would give its guilds to the next tenant of its id.
 */
@Injectable()
export class PastVersions {
  constructor(private readonly database: Database) {}

  /** Returns how many items named it. */
  async forget(tenantId: string): Promise<number> {
    let count = 0;
    for (let after: Key | undefined = [-1, '', '', '']; after;) {
      const page: PastItem[] = await this.database.run(SELECT, [...after, tenantId]);
      for (const item of page) {
        const document = documentWithout(tenantId, item);
        if (document === undefined) continue;
        await this.database.run(REWRITE, [...item.key, item.document, document]);
        count += 1;
      }
      after = page.at(-1)?.key;
    }
    return count;
  }
}
