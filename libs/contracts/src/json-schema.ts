import { z } from 'zod';
import { isRecord } from './json.js';

export type JsonSchema = z.core.JSONSchema.JSONSchema;

function replace(json: JsonSchema, replacement: JsonSchema): void {
  for (const key of Object.keys(json)) Reflect.deleteProperty(json, key);
  Object.assign(json, replacement);
}

function allow(json: JsonSchema, other: JsonSchema): void {
  const { description, ...form } = json;
  replace(json, { description, anyOf: [other, form] });
}

/**
 * Zod describes what comes out of a preprocessor, and so misses the forms that it forgives. Trying it on samples
 * finds them, with no annotation to forget.
 */
function allowForgivenForms(preprocess: z.core.$ZodType, json: JsonSchema): void {
  const tidy = (sample: unknown): unknown => z.safeParse(preprocess, sample).data;
  const [fromText, fromNumber] = [tidy('sample'), tidy(7)];
  const shorthandKey = isRecord(fromText) ? Object.keys(fromText)[0] : undefined;
  const shorthand = Array.isArray(fromText) ? json.items : json.properties?.[shorthandKey ?? ''];

  if (isRecord(shorthand)) allow(json, shorthand);
  if (fromNumber === '7') alsoOfType(json, 'integer');
  if (tidy(true) === 'true') alsoOfType(json, 'boolean');
  if (JSON.stringify(tidy(null)) === '{}') alsoOfType(json, 'null');
}

export function typesIn({ type = [] }: JsonSchema): string[] {
  return [type].flat();
}

export function alsoOfType(json: JsonSchema, ...types: string[]): void {
  Object.assign(json, { type: [...new Set([...typesIn(json), ...types])] });
}

/** A JSON Schema pattern has no flags, and sees a text before it is put in lower case. */
function isPatternTooStrict({ _zod: { def } }: z.core.$ZodString): boolean {
  return (def.checks ?? []).some((check) => {
    const rule: object = check._zod.def;
    if ('pattern' in rule && rule.pattern instanceof RegExp) return rule.pattern.ignoreCase;
    return 'tx' in rule && (rule.tx as (text: string) => string)('A') !== 'A';
  });
}

/** What `schema` accepts or what it gives, as JSON Schema 2020-12. Rules between fields are left out. */
export function jsonSchemaOf(schema: z.ZodType, io: 'input' | 'output'): JsonSchema {
  const { $schema: _dialect, ...converted } = z.toJSONSchema(schema, {
    io,
    unrepresentable: 'any',
    override: ({ zodSchema, jsonSchema: json }) => {
      if (zodSchema instanceof z.ZodString && isPatternTooStrict(zodSchema)) delete json.pattern;
      if (zodSchema instanceof z.ZodCustom && zodSchema.safeParse({}).success) json.type = 'object';
      if (io === 'output') return;
      if (zodSchema instanceof z.ZodPipe && zodSchema.in instanceof z.ZodTransform)
        allowForgivenForms(zodSchema.in, json);
      // Zod leaves out the default of whatever is transformed.
      if (zodSchema instanceof z.ZodDefault && zodSchema.unwrap() instanceof z.ZodPipe) {
        const { defaultValue } = zodSchema.def;
        if (z.safeParse(zodSchema.unwrap(), defaultValue).success) json.default = defaultValue;
      }
    },
  });
  return converted;
}
