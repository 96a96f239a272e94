import { isRecord } from '../json.js';
import { type JsonSchema, typesIn } from '../json-schema.js';
import { isSecretKey } from './configuration.js';

export const KEPT_SECRET_SCHEMA: JsonSchema = {
  description: 'The secret that is stored here stays.',
  type: 'object',
  properties: { keep: { const: true } },
  required: ['keep'],
  additionalProperties: false,
};

/** The marker is replaced before a document is checked, so the schemas that check it do not describe it. */
export function allowKeptSecrets(document: JsonSchema, marker = KEPT_SECRET_SCHEMA): JsonSchema {
  const visit = (schema: JsonSchema, key: string, parentKey?: string): JsonSchema => {
    const { description, ...form } = schema;
    if (typesIn(schema).includes('string') && isSecretKey(key, parentKey))
      return { description, anyOf: [form, marker] };

    const { anyOf, oneOf, items, properties, additionalProperties: values } = schema;
    const inPlace = (part: unknown): JsonSchema => visit(part as JsonSchema, key, parentKey);
    const children = Object.entries(properties ?? {}).map(([name, child]): [string, JsonSchema] => [
      name,
      visit(child as JsonSchema, name, key),
    ]);
    return {
      ...schema,
      ...(anyOf && { anyOf: anyOf.map(inPlace) }),
      ...(oneOf && { oneOf: oneOf.map(inPlace) }),
      ...(isRecord(items) && { items: inPlace(items) }),
      ...(properties && { properties: Object.fromEntries(children) }),
      ...(isRecord(values) && { additionalProperties: visit(values, '', key) }),
    };
  };
  return visit(document, '');
}
