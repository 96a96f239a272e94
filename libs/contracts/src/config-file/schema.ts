import { configurationSchema } from '../config/configuration.js';
import { allowKeptSecrets, KEPT_SECRET_SCHEMA } from '../config/kept-secret-schema.js';
import { isRecord } from '../json.js';
import { alsoOfType, type JsonSchema, jsonSchemaOf, typesIn } from '../json-schema.js';
import { describeKey } from './descriptions.js';

/** A part of this length or more is written once, under `definitions`. */
const SHARED_LENGTH_MIN = 600;

/** An empty condition, or empty `guilds`, is refused, not taken as left out. */
const NEVER_EMPTY = /^(when\.\w+|bots\.guilds)$/;

const TEXT_RULES = ['pattern', 'format', 'enum', 'const'];

const FORMS = {
  variable: {
    description: '${NAME} or ${NAME:-default}, which "relevo apply" fills from its environment.',
    type: 'string',
    pattern: '\\$\\{[A-Za-z_]\\w*(:-[^{}]*)?\\}',
  },
  keptSecret: KEPT_SECRET_SCHEMA,
  numberAsText: { type: 'string', pattern: '^[+-]?[\\d_.]+$' },
  booleanAsText: inAnyCase(['true', 'false', 'yes', 'no', 'on', 'off']),
} satisfies Record<string, JsonSchema>;

function inAnyCase(words: string[]): JsonSchema {
  const letters = words.join('|').replace(/[a-z]/g, (letter) => `[${letter}${letter.toUpperCase()}]`);
  return { type: 'string', pattern: `^(${letters})$` };
}

function form(name: keyof typeof FORMS): JsonSchema {
  return { $ref: `#/definitions/${name}` };
}

/** A file's values are read as text, and made numbers or booleans where those are wanted. */
function forgiveScalar(scalar: JsonSchema): JsonSchema {
  const { default: fallback, contentEncoding: _encoding, ...strict } = scalar;
  const types = typesIn(strict);
  const words = (strict.enum ?? [strict.const]).filter((word) => typeof word === 'string');
  const isText = types.includes('string');
  // Editors know no format "base64", and its pattern says as much.
  if (strict.format === 'base64') delete strict.format;
  if (isText && words.length === 0 && !strict.format) alsoOfType(strict, 'number', 'boolean');
  const others = [
    words.length > 0 && inAnyCase(words),
    !isText && form(types.includes('boolean') ? 'booleanAsText' : 'numberAsText'),
    (!isText || TEXT_RULES.some((rule) => rule in strict)) && form('variable'),
  ].filter((other) => other !== false);
  return { ...(others.length > 0 ? { anyOf: [strict, ...others] } : strict), default: fallback };
}

function orEmpty(schema: JsonSchema): JsonSchema {
  if (schema.anyOf) return { ...schema, anyOf: [...schema.anyOf, { type: 'null' }] };
  const widened = { ...schema };
  if (schema.type) alsoOfType(widened, 'null');
  return widened;
}

/** Rewrites the API's schema for files. `keys` are those that lead to a part, the nearest first. */
class FileSchemaWriter {
  readonly definitions: Record<string, JsonSchema> = { ...FORMS };
  private readonly names = new Map<string, string>();

  write(schema: JsonSchema, keys: string[]): JsonSchema {
    const { oneOf, anyOf = oneOf, items, properties, additionalProperties: values, ...rest } = schema;
    if (anyOf) return { ...rest, anyOf: anyOf.map((option) => this.write(option as JsonSchema, keys)) };
    if (isRecord(items)) return { ...rest, items: this.write(items, keys) };
    if (typesIn(schema).includes('object')) {
      const entries = Object.entries(properties ?? {}).map(([key, property]) => [
        key,
        this.writeProperty(property as JsonSchema, [key, ...keys], rest.required?.includes(key)),
      ]);
      return {
        ...rest,
        ...(properties && { properties: Object.fromEntries(entries) as Record<string, JsonSchema> }),
        additionalProperties: isRecord(values) ? this.write(values, keys) : values,
      };
    }
    return schema.type ? forgiveScalar(schema) : schema;
  }

  private writeProperty(property: JsonSchema, keys: string[], isRequired = false): JsonSchema {
    const [key = '', parent = ''] = keys;
    const { description = describeKey(parent, key), ...shape } = property;
    const written = this.write(shape, keys);
    const mayBeEmpty = !isRequired && !NEVER_EMPTY.test(`${parent}.${key}`);
    return { description, ...this.share(key, mayBeEmpty ? orEmpty(written) : written) };
  }

  private share(key: string, schema: JsonSchema): JsonSchema {
    const text = JSON.stringify(schema);
    if (text.length < SHARED_LENGTH_MIN) return schema;
    let name = this.names.get(text) ?? key;
    for (let count = 2; !this.names.has(text) && name in this.definitions; count += 1)
      name = `${key}${count}`;
    this.names.set(text, name);
    this.definitions[name] = schema;
    // Draft 7 ignores whatever stands beside a `$ref`, such as the description.
    return { allOf: [{ $ref: `#/definitions/${name}` }] };
  }
}

/** The JSON Schema of a file for `relevo apply`, in draft 7, which every editor knows. */
export function configFileSchema(): JsonSchema {
  const writer = new FileSchemaWriter();
  const sent = allowKeptSecrets(jsonSchemaOf(configurationSchema, 'input'), form('keptSecret'));
  const root = writer.write(sent, []);
  const schema = {
    $schema: 'http://json-schema.org/draft-07/schema#',
    title: 'Relevo configuration',
    ...root,
    patternProperties: { '^x-': { description: 'Ignored: a place for YAML anchors.' } },
    definitions: writer.definitions,
  };
  // Through JSON, which drops what is undefined.
  return JSON.parse(JSON.stringify(schema)) as JsonSchema;
}
