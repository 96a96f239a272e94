import { existsSync, readFileSync } from 'node:fs';
import { Ajv2020 } from 'ajv/dist/2020.js';
import addFormats from 'ajv-formats';
import type { PlatformRequest } from '../src/index.js';

const SPEC = new URL('../../../../shared/platforms/specs/discord-openapi.json', import.meta.url);

/** Discord's description of its API is not in the repository. Tests that need it skip when this is false. */
export const hasDiscordOpenApi = existsSync(SPEC);

const spec = hasDiscordOpenApi ? JSON.parse(readFileSync(SPEC, 'utf8')) : { paths: {} };
const ajv = new Ajv2020({ strict: false, allErrors: true, inlineRefs: false, validateSchema: false });
addFormats(ajv);
ajv.addFormat('snowflake', /^\d{1,20}$/).addFormat('nonce', true);
ajv.addSchema(spec, 'discord');

function problemsAt(location: (string | number)[], value: unknown, subject: string): string[] {
  const pointer = location.map((key) => encodeURIComponent(String(key).replaceAll('/', '~1'))).join('/');
  const validate = ajv.getSchema(`discord#/paths/${pointer}/schema`);
  return validate(value) ? [] : validate.errors.map((it) => `${subject}${it.instancePath} ${it.message}`);
}

/** The route with the fewest parameters wins, so that `@original` is not taken for an id. */
function findRoute(segments: string[]): string | undefined {
  return Object.keys(spec.paths)
    .filter((route) => {
      const expected = route.split('/');
      return (
        expected.length === segments.length &&
        expected.every((segment, index) => segment.startsWith('{') || segment === segments[index])
      );
    })
    .sort((a, b) => a.split('{').length - b.split('{').length)[0];
}

/** Where a request's method, path, or JSON body or `payload_json` departs from Discord's description. */
export function discordOpenApiProblems({ method, path, body, form }: PlatformRequest): string[] {
  const segments = path.replace(/\?.*/, '').split('/').toSpliced(1, 1);
  const route = path.startsWith('/v10/') ? findRoute(segments) : undefined;
  const verb = method.toLowerCase();
  const operation = spec.paths[route]?.[verb];
  if (!operation) return [`there is no ${method} ${path}`];

  const problems = (spec.paths[route].parameters ?? []).flatMap(({ name }, index) => {
    const segment = segments[route.split('/').indexOf(`{${name}}`)];
    return problemsAt([route, 'parameters', index], decodeURIComponent(segment), name);
  });
  const json = form ? form.fields.payload_json : JSON.stringify(body);
  const { required, content = {} } = operation.requestBody ?? {};
  if (json === undefined) return required ? [...problems, 'a body is required'] : problems;
  if (!content['application/json'] || (form && !content['multipart/form-data']))
    return [...problems, 'it takes no such body'];
  const location = [route, verb, 'requestBody', 'content', 'application/json'];
  return [...problems, ...problemsAt(location, JSON.parse(json), 'body')];
}
