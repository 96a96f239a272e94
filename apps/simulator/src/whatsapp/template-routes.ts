import type { ApiAnswer } from '../http/exchange.js';
import { invalid, invalidParameter, ok, SUCCESS } from './answers.js';
import type { Call } from './call.js';
import { page, type Fields } from './graph.js';
import { placeholdersIn, templateFields, type TemplateFields } from './templates.js';

const TEMPLATE_FIELDS: Fields = {
  usual: ['name', 'language', 'status', 'category', 'parameter_format', 'components'],
  onRequest: ['rejected_reason', 'quality_score', 'previous_category', 'sub_category', 'last_updated_time'],
};
const FILTERS = ['name', 'language', 'status', 'category'] as const;

export function listTemplates(call: Call): ApiAnswer {
  const { app, id, params } = call;
  const matching = app
    .templatesOf(id)
    .all.filter((template) =>
      FILTERS.every((key) => params[key] === undefined || params[key] === template[key]),
    );
  return page(call, matching, TEMPLATE_FIELDS);
}

export function createTemplate({ app, id, params, request }: Call): ApiAnswer {
  const parsed = templateFields.safeParse(params);
  if (!parsed.success) return invalid(parsed.error);
  const added =
    contentProblem(parsed.data) ?? app.templatesOf(id).add(parsed.data, 'PENDING', request.arrivedAtMs);
  if (typeof added === 'string') return invalidParameter(added);
  return ok({ id: added.id, status: added.status, category: added.category });
}

/** Without `hsm_id`, every language goes. */
export function deleteTemplate({ app, id, params: { name, hsm_id }, request }: Call): ApiAnswer {
  if (name === undefined) return invalidParameter('The parameter name is required');
  const templates = app.templatesOf(id);
  const doomed = templates.all.filter(
    (template) => template.name === name && template.id === (hsm_id ?? template.id),
  );
  if (doomed.length === 0) return invalidParameter('Message template not found');
  templates.remove(doomed, request.arrivedAtMs);
  return SUCCESS;
}

function contentProblem({ components, parameter_format, category }: TemplateFields): string | undefined {
  for (const { type, text, example } of components) {
    const names = placeholdersIn(text);
    const fits = (name: string): boolean =>
      parameter_format === 'NAMED'
        ? /^[a-z_][a-z\d_]*$/.test(name)
        : Number(name) >= 1 && Number(name) <= names.length;
    if (type === 'BODY' && !text && category !== 'AUTHENTICATION') return 'The BODY has no text';
    if (!names.every(fits)) return `The variables of the ${type} are not ${parameter_format}`;
    if (names.length > 0 && example === undefined) return `The ${type} has variables but no example`;
  }
  return undefined;
}
