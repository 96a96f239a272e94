import { z } from 'zod';
import { formatProblems, parseJson, type Problem } from '#contracts';
import { printable } from '../terminal.js';
import type { Endpoint } from './endpoint.js';

export const problemSchema = z.object({
  path: z.array(z.union([z.string(), z.number()])),
  message: z.string(),
});

const problemDocumentSchema = z.object({
  title: z.string().optional(),
  detail: z.string().optional(),
  errors: z.array(problemSchema).optional(),
});

/** The API answered, and said no. */
export class ApiError extends Error {
  constructor(
    message: string,
    readonly status: number,
    /** Paths lead into the body that was sent. */
    readonly problems: Problem[],
  ) {
    super(printable(message));
  }
}

function explainUnauthorized({ url, token, tokenSource }: Endpoint): string {
  if (token === undefined) {
    return `${url} needs a token: set RELEVO_TOKEN, or run this in the folder where "relevo up" runs`;
  }
  const origin = tokenSource ? ` in ${tokenSource}` : '';
  return `${url} refused the token${origin}; set RELEVO_TOKEN to its admin token or to a tenant's key`;
}

export function toApiError(endpoint: Endpoint, status: number, body: string): ApiError {
  if (status === 401) return new ApiError(`${explainUnauthorized(endpoint)} (HTTP 401)`, status, []);
  if (status >= 300 && status < 400) {
    const message = `${endpoint.url} redirects (HTTP ${status}); set RELEVO_URL to the final address`;
    return new ApiError(message, status, []);
  }
  const json = parseJson(body);
  const document = json.ok ? problemDocumentSchema.safeParse(json.value).data : undefined;
  const { title, detail = title, errors = [] } = document ?? {};
  const causes = formatProblems(errors.filter(({ message }) => !detail?.includes(message)));
  const summary = [detail, causes].filter(Boolean).join(': ');
  const fallback = `${endpoint.url} failed without giving a reason; is it a running Relevo?`;
  return new ApiError(`${summary || fallback} (HTTP ${status})`, status, errors);
}
