import type { ReactNode } from 'react';
import { defineTexts, useTexts, wordFor } from '~/i18n/texts';
import { useTenantId } from '~/session/session';
import { type Problem, toneOf, useStatus } from '~/status/status';
import { Badge } from '~/ui/badge';

interface BotState {
  /** The worst first. */
  troubles: Problem[];
  /** Whether having none means that all is well. */
  isKnown: boolean;
}

const texts = defineTexts({
  en: {
    well: 'Active',
    unknown: 'Unknown',
    kinds: {
      bot_suspended: 'Suspended',
      breaker_open: 'Platform down',
      polling_failing: 'Not receiving',
      gateway_down: 'Not receiving',
      updates_waiting: 'Updates waiting',
      upkeep_failing: 'Needs attention',
      tenant_suspended: 'Tenant suspended',
    },
  },
  es: {
    well: 'Activo',
    unknown: 'Desconocido',
    kinds: {
      bot_suspended: 'Suspendido',
      breaker_open: 'Plataforma caída',
      polling_failing: 'No recibe',
      gateway_down: 'No recibe',
      updates_waiting: 'Actualizaciones en espera',
      upkeep_failing: 'Requiere atención',
      tenant_suspended: 'Cliente suspendido',
    },
  },
});

/** One reading of the status serves every bot on the page. */
export function useBotStates(): (bot: { id: string; tenant?: string }) => BotState {
  const tenantId = useTenantId();
  const { data, isError } = useStatus(tenantId);
  const { problems = [], problems_total, unknown = [] } = (!isError && data) || {};
  return ({ id, tenant = tenantId }) => ({
    troubles: problems.filter(
      ({ kind, bot_id, tenant_id }) => bot_id === id || (kind === 'tenant_suspended' && tenant_id === tenant),
    ),
    isKnown:
      tenant === (tenantId ?? tenant) && problems.length === problems_total && !unknown.includes('sender'),
  });
}

export function useTroubleName(): (trouble: Problem) => string {
  const { kinds } = useTexts(texts);
  return ({ kind }) => wordFor(kinds, kind);
}

export function StateBadge({ state: { troubles, isKnown } }: { state: BotState }): ReactNode {
  const t = useTexts(texts);
  const nameOf = useTroubleName();
  const [worst] = troubles;
  if (worst) return <Badge tone={toneOf([worst])}>{nameOf(worst)}</Badge>;
  return isKnown ? <Badge tone="good">{t.well}</Badge> : <Badge>{t.unknown}</Badge>;
}
