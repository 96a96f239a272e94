import { Ajv2020 } from 'ajv/dist/2020.js';
import addFormats from 'ajv-formats';
import { SCOPES } from '#contracts';
import { describeApi } from '../../apps/tenant-config/src/reference/openapi.js';

export const DOCUMENT = JSON.parse(JSON.stringify(describeApi()));

// Ajv knows no format "base64", and its pattern says as much.
const ajv = addFormats(new Ajv2020({ strict: false, formats: { base64: true } }));

/** What is wrong with a value, by a schema of the document. */
export function faultsOf(schema: object, value: unknown) {
  const validate = ajv.compile(schema);
  return validate(value) ? undefined : ajv.errorsText(validate.errors);
}

function fitting(schema: object, ids: string[]) {
  return ids.filter((id) => !faultsOf(schema, id) || !faultsOf(schema, Number(id)));
}

export interface Request {
  method: string;
  path: string;
  body?: unknown;
}

/** One operation, as a reader of the document knows it. */
export class Route {
  constructor(
    readonly method: string,
    readonly path: string,
    private readonly described,
  ) {}

  get name() {
    return `${this.method} ${this.path}`;
  }

  get isPublic() {
    return this.described.security.length === 0;
  }

  /** Any one of these admits a key. */
  get scopes(): string[] {
    return this.described.security.flatMap(({ tenant_key = [] }) => tenant_key);
  }

  get creates() {
    return 201 in this.described.responses;
  }

  /** What a tenant puts under its own path is its own, whatever it calls it. */
  get namesWhatItMakes() {
    return this.method === 'PUT' && /\{tenant_id\}.*\{/.test(this.path);
  }

  get otherScopes() {
    return SCOPES.filter((scope) => !this.scopes.includes(scope));
  }

  get body() {
    return this.described.requestBody?.content['application/json'];
  }

  answerSchemaFor(status: number) {
    return this.described.responses[status]?.content?.['application/json']?.schema;
  }

  /** Its example, once for each way to fill its path from `ids`. */
  requests(ids: string[], tenant = 'acme'): Request[] {
    let paths = [this.path];
    for (const { name, schema } of this.parametersIn('path')) {
      const values = name === 'tenant_id' ? [tenant] : fitting(schema, ids);
      paths = paths.flatMap((path) =>
        values.map((value) => path.replace(`{${name}}`, encodeURIComponent(value))),
      );
    }
    const query = new URLSearchParams(
      this.parametersIn('query').flatMap(({ name, example }) => {
        const value = name === 'tenant_id' ? tenant : example;
        return value === undefined ? [] : [[name, value]];
      }),
    ).toString();
    const example = this.body?.example;
    const body = example && JSON.parse(JSON.stringify(example).replaceAll('"acme"', `"${tenant}"`));
    return paths.map((path) => ({ method: this.method, path: query ? `${path}?${query}` : path, body }));
  }

  /** For a list: each of its filters alone, with each of `ids` that fits it. */
  searches(ids: string[]): Request[] {
    if (this.method !== 'GET' || this.path.includes('{')) return [];
    return this.parametersIn('query')
      .filter(({ name }) => /^(\w+_)?id$|^target$/.test(name))
      .flatMap(({ name, schema }) =>
        fitting(schema, ids).map((id) => ({ method: 'GET', path: `${this.path}?${name}=${id}` })),
      );
  }

  private parametersIn(place: string) {
    return this.described.parameters.filter((parameter) => parameter.in === place);
  }
}

export const ROUTES = Object.entries(DOCUMENT.paths).flatMap(([path, operations]) =>
  Object.entries(operations).map(([method, described]) => new Route(method.toUpperCase(), path, described)),
);
