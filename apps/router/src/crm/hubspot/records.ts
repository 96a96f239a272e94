import { z } from 'zod';
import { storableText } from '#database';
import { readJson } from '../../actions/http/read-json.js';
import { permanent } from '../../actions/permanent.js';
import type { Fields } from '../news.js';
import { type HubspotApi, OBJECTS, PROPERTIES, type Refused } from './api.js';

/** A property that Relevo adds to the account when it first needs it. */
export interface OwnProperty {
  name: string;
  label: string;
  hasUniqueValue: boolean;
}

const UNCHECKED = "Relevo could not check its own properties, for the token lacks the schemas' scopes";

const GROUPS = { contacts: 'contactinformation', tickets: 'ticketinformation' };

export interface Upsert {
  type: keyof typeof GROUPS;
  /** Relevo's id for the record, kept in the first of `own`. */
  id: string;
  own: [OwnProperty, ...OwnProperty[]];
  fields: Fields;
}

export type Upserted = { recordId: string } | Refused;

const batchSchema = z.object({
  results: z.array(z.object({ id: z.string().regex(/^\d+$/) })),
  errors: z.array(z.object({ category: z.string().optional(), message: z.string() })).optional(),
});
const propertySchema = z.object({ hasUniqueValue: z.boolean().optional() });

async function write(api: HubspotApi, { type, id, own: [key], fields }: Upsert): Promise<Upserted> {
  const values = Object.entries(fields).map(([name, value]): [string, string] => [
    name,
    storableText(String(value)),
  ]);
  const properties = { ...Object.fromEntries(values), [key.name]: id };
  const inputs = [{ idProperty: key.name, id, properties }];
  const answer = await api.send('POST', `${OBJECTS}/${type}/batch/upsert`, { inputs });
  if ('setback' in answer) return answer;

  // A batch can succeed, with 207, though its only record did not.
  const { results: [record] = [], errors: [error] = [] } = readJson(batchSchema, answer.body) ?? {};
  if (record) return { recordId: record.id };
  if (!error)
    return {
      setback: { kind: 'transient', reason: 'hubspot_invalid_answer', detail: 'the answer names no record' },
    };
  const status = error.category === 'CONFLICT' ? 409 : 400;
  return { ...permanent('hubspot_refused', error.message), status };
}

async function ensure(
  api: HubspotApi,
  type: Upsert['type'],
  property: OwnProperty,
): Promise<'found' | 'made' | 'hidden' | Refused> {
  const found = await api.send('GET', `${PROPERTIES}/${type}/${property.name}`);
  if (!('setback' in found)) {
    if (!property.hasUniqueValue || readJson(propertySchema, found.body)?.hasUniqueValue) return 'found';
    const detail = `the property ${property.name} of ${type} must require unique values: delete it, and retry`;
    return permanent('hubspot_property_not_unique', detail);
  }
  if (found.status === 403) return 'hidden';
  if (found.status !== 404) return found;
  const definition = { ...property, type: 'string', fieldType: 'text', groupName: GROUPS[type] };
  const made = await api.send('POST', `${PROPERTIES}/${type}`, definition);
  // Another delivery may have been first.
  return 'setback' in made && made.status !== 409 ? made : 'made';
}

/**
 * Creates or updates a record by a unique property, so that HubSpot itself refuses a second one. Searching first would
 * not: its index lags, and a record whose answer was lost would be made again.
 */
export async function upsert(api: HubspotApi, record: Upsert): Promise<Upserted> {
  const first = await write(api, record);
  if (!('setback' in first) || (first.status !== 400 && first.status !== 404)) return first;

  let isNew = false;
  for (const property of record.own) {
    const result = await ensure(api, record.type, property);
    if (result === 'hidden')
      return { ...first, setback: { ...first.setback, detail: `${first.setback.detail} (${UNCHECKED})` } };
    if (typeof result === 'object') return result;
    isNew ||= result === 'made';
  }
  const second = await write(api, record);
  // A property may take a moment to be known everywhere.
  if ('setback' in second && second.setback.kind === 'permanent' && isNew)
    return { ...second, setback: { ...second.setback, kind: 'transient' } };
  return second;
}
