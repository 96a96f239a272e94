import type { Occurrence } from '../adapter.js';
import { hashOf, readFields, readId } from '../shared/fields.js';
import { readIsoTime } from '../shared/times.js';

const CHANGES = new Map([
  ['ENTITLEMENT_CREATE', 'created'],
  ['ENTITLEMENT_UPDATE', 'updated'],
  ['ENTITLEMENT_DELETE', 'deleted'],
]);

/**
 * Reads an `ENTITLEMENT_*` event, or gives undefined for any other. The Gateway and a webhook may both bring
 * it, so its key holds only what the two agree on. Its tenant is that of `entitlement.guild_id`.
 */
export function readEntitlement(eventName: string, data: unknown): Omit<Occurrence, 'tenantId'> | undefined {
  const fields = readFields(data);
  const change = CHANGES.get(eventName);
  const id = readId(fields.id);
  if (change === undefined || id === undefined) return undefined;

  const userId = readId(fields.user_id);
  const ends_at = readIsoTime(fields.ends_at);
  // It is created and deleted once, but can be updated many times.
  const revision =
    change === 'updated' ? hashOf(ends_at, fields.consumed === true, fields.deleted === true) : '';
  return {
    dedupeKey: `entitlement:${id}:${change}:${revision}`,
    content: {
      type: 'entitlement',
      platform_type: eventName.toLowerCase(),
      user: userId === undefined ? undefined : { id: userId },
      entitlement: { id, change, sku_id: readId(fields.sku_id), guild_id: readId(fields.guild_id), ends_at },
      attachments: [],
      raw: data,
    },
  };
}
