import { type Actor, type Scope, SCOPES } from '#contracts';
import type { Reach } from '#database';

/** Who sent a request. The operator has no tenant, and every scope. */
export interface Caller extends Reach {
  scopes: readonly Scope[];
  /** When its key expires. */
  expiresAt?: string;
  actor: Actor;
}

export function operatorAt(address: string): Caller {
  return { tenantId: undefined, scopes: SCOPES, actor: { kind: 'operator', address } };
}
