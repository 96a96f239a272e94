import type { CommandPayload } from '#channels';
import { deriveId } from '#contracts';

export interface ScopeState {
  /** Of the commands that Discord accepted. */
  fingerprint?: string;
  /** Someone else may have changed them since. */
  doubted?: boolean;
  refusal?: { fingerprint: string; detail: string; atMs: number };
}

/** Every scope in which the application may have commands. */
export type Scopes = Record<string, ScopeState>;

export interface Step {
  scope: string;
  commands: CommandPayload[];
  fingerprint: string;
}

/**
 * The scopes to bring up to date, a guild that is no longer named among them. Those that Discord refused come last,
 * the longest ago first, so that they starve no other. With none to update, every scope is doubted and looked at.
 */
export function nextSteps(
  declared: Map<string, CommandPayload[]>,
  known: Scopes,
): { scopes: Scopes; steps: Step[] } {
  const all = [...new Set([...declared.keys(), ...Object.keys(known)])].map((scope): Step => {
    const commands = declared.get(scope) ?? [];
    return { scope, commands, fingerprint: deriveId(JSON.stringify(commands)) };
  });
  const refusedAtMs = ({ scope, fingerprint }: Step): number =>
    known[scope]?.refusal?.fingerprint === fingerprint ? known[scope].refusal.atMs : 0;
  const steps = all
    .filter(({ scope, fingerprint }) => known[scope]?.fingerprint !== fingerprint || known[scope].doubted)
    .sort((a, b) => refusedAtMs(a) - refusedAtMs(b));
  if (steps.length > 0) return { scopes: { ...known }, steps };
  const doubted = all.map(({ scope, fingerprint }) => [scope, { fingerprint, doubted: true }] as const);
  return { scopes: Object.fromEntries(doubted), steps: all };
}
