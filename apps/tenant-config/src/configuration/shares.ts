import { type Bot, type Deed, type FieldChange, formatPath, groupBy } from '#contracts';
import type { Reach } from '#database';
import { tenantsOfBot } from '#tenancy';
import { fieldsBetween, type ItemChange } from './difference.js';
import { type Item, ownerOf } from './kinds.js';
import { narrowBot } from './own-part.js';

const PATHS_PER_DEED_MAX = 100;

/** A change as it looks to the tenant that owns the item. Null is the operator, for profiles and handlers. */
export interface Share extends ItemChange {
  tenantId: string | null;
}

function fieldsSeenBy(tenantId: string | null, { kind, before, after, fields }: ItemChange): FieldChange[] {
  if (kind !== 'bot') return fields;
  const narrow = (bot?: Item): Item | undefined =>
    bot && narrowBot(bot as Bot, (named) => named === tenantId);
  return fieldsBetween(kind, narrow(before), narrow(after));
}

/** A bot that changes hands is removed for one owner and created for the other. */
export function sharesOf(change: ItemChange): Share[] {
  const { kind, before, after } = change;
  const [from, to] = [before, after].map((item) => item && ownerOf(kind, item));
  const parts: Share[] =
    from !== undefined && to !== undefined && from !== to
      ? [
          { ...change, tenantId: from, action: 'removed', after: undefined },
          { ...change, tenantId: to, action: 'created', before: undefined },
        ]
      : [{ ...change, tenantId: from ?? to ?? null }];
  return parts.map((share) => ({ ...share, fields: fieldsSeenBy(share.tenantId, share) }));
}

/** False when all that changed on a bot is another tenant's. */
export function concernsOwner({ action, fields }: Share): boolean {
  return action !== 'updated' || fields.length > 0;
}

function deedOf({ tenantId, kind, id, action, fields }: Share): Deed {
  const pathsOf = (listed: FieldChange[]): string[] =>
    listed.slice(0, PATHS_PER_DEED_MAX).map(({ path }) => formatPath(path));
  const secrets = pathsOf(fields.filter(({ secret }) => secret));
  const details = action === 'removed' ? {} : { paths: pathsOf(fields), secrets };
  return { tenant_id: tenantId, action: `${kind}.${action}`, target: id, details };
}

/** Changes to a tenant that are looked for by a name of their own. */
function notableDeedsOf({ tenantId, kind, id, action, fields }: Share): Deed[] {
  if (kind !== 'tenant' || action === 'removed') return [];
  return fields.flatMap(({ path: [key, name], action: done, after }): Deed[] => {
    if (key === 'suspended')
      return [{ tenant_id: tenantId, action: after ? 'tenant.suspended' : 'tenant.resumed', target: id }];
    if (key !== 'secrets' || name === undefined) return [];
    return [
      {
        tenant_id: tenantId,
        action: done === 'removed' ? 'secret.removed' : 'secret.set',
        target: String(name),
      },
    ];
  });
}

/** Gives the bot with only one guest's guilds or numbers, without going through all the others' for each. */
function slicerOf(bot: Bot | undefined): (tenantId: string) => Bot | undefined {
  if (bot?.channel === 'whatsapp') {
    const numbers = groupBy(bot.numbers, ({ tenant = bot.tenant }) => tenant);
    return (tenantId) => ({ ...bot, numbers: numbers.get(tenantId) ?? [] });
  }
  if (bot?.channel !== 'discord' || !bot.guilds) return () => bot;
  const guilds = groupBy(Object.entries(bot.guilds), ([, tenant]) => tenant);
  return (tenantId) => ({
    ...bot,
    commands: undefined,
    guilds: Object.fromEntries(guilds.get(tenantId) ?? []),
  });
}

/** What the other tenants on a shared bot may know of a change: what became of their own guilds and numbers. */
function guestSharesOf(change: ItemChange): Share[] {
  if (change.kind !== 'bot') return [];
  const bots = [change.before, change.after].filter((bot) => bot !== undefined) as Bot[];
  const guests = new Set(bots.flatMap((bot) => tenantsOfBot(bot).map(({ tenantId }) => tenantId)));
  for (const { tenant } of bots) guests.delete(tenant);
  const [before, after] = [
    slicerOf(change.before as Bot | undefined),
    slicerOf(change.after as Bot | undefined),
  ];
  return [...guests].flatMap((tenantId): Share[] => {
    const own = { ...change, before: before(tenantId), after: after(tenantId) };
    const fields = fieldsSeenBy(tenantId, own).filter(({ path: [key, inner] }) =>
      key === 'guilds' || key === 'numbers' ? inner !== undefined : key === 'fallback_tenant',
    );
    return fields.length > 0 ? [{ ...change, tenantId, action: 'updated', fields }] : [];
  });
}

/** The audit entries for an edit. Each is fit for its tenant to read, and a tenant's creation is its first. */
export function deedsOf({ tenantId }: Reach, changes: ItemChange[]): Deed[] {
  const owners = changes.flatMap(sharesOf);
  // Row security lets a key write no entry for another tenant, so its own entry is always made.
  const shares =
    tenantId === undefined ? [...owners.filter(concernsOwner), ...changes.flatMap(guestSharesOf)] : owners;
  const deeds = shares.flatMap((share) => [deedOf(share), ...notableDeedsOf(share)]);
  const isCreation = ({ action }: Deed): number => Number(action === 'tenant.created');
  return deeds.toSorted((a, b) => isCreation(b) - isCreation(a));
}
