import type { Tenant } from '#contracts';
import type { HttpResult } from '#egress';
import { redact } from '#secrets';
import type { ActionResult } from './action.js';

/** A socket's error names the address, and an error page may name the path or the host. */
export function withoutAddress(failure: HttpResult): HttpResult {
  if (failure.kind === 'answered') return { ...failure, body: Buffer.alloc(0) };
  if (failure.kind === 'timeout' || failure.kind === 'too_large') return failure;
  return { ...failure, detail: "the connection to the operator's handler failed" };
}

/** A debugging page may show what the handler was configured with, and the detail is stored and logged. */
export function redacted(
  result: ActionResult,
  tenant: Tenant,
  ...others: (string | undefined)[]
): ActionResult {
  if (!('setback' in result)) return result;
  const secrets = [...others, ...Object.values(tenant.secrets ?? {})];
  return { setback: { ...result.setback, detail: redact(result.setback.detail, secrets) } };
}
