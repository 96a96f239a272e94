import { Injectable } from '@nestjs/common';
import { createTemplate, deleteTemplate, type Denial, type Inquiry, type Said } from '#channels';
import { type Actor, auditEntryOf, quote, type TemplateDraft, toTemplateLanguage } from '#contracts';
import { Refusal, type RefusalKind } from '#service';
import { AuditLog } from '../audit/audit-log.js';
import { Chores } from '../chores/chores.js';
import { Inquirer } from '../chores/inquirer.js';
import type { BusinessAccount } from '../whatsapp/business-accounts.js';
import { AuthorsRepository } from './authors.repository.js';
import { type AccountChoice, TemplateAccounts } from './template-accounts.js';
import { TEMPLATE_SYNC } from './template-sync.js';
import {
  type Template,
  type TemplateFilter,
  templateIdOf,
  TemplatesRepository,
} from './templates.repository.js';

const META_WAIT_MS = 25_000;

const REFUSALS: Record<Denial['kind'], [RefusalKind, string]> = {
  refused: ['invalid', 'Meta refused'],
  throttled: ['too_many', "Meta's limit on calls for this account is spent"],
  unauthorized: ['bad_gateway', "Meta refused the number's access_token"],
  unavailable: ['bad_gateway', 'Meta gave no verdict, and may have made the change'],
};

function refusalOf({ kind, detail }: Denial): Refusal {
  const [refusal, summary] = REFUSALS[kind];
  return new Refusal(refusal, `${summary}: ${detail}`);
}

export type TenantChoice = AccountChoice & { tenant_id: string };

@Injectable()
export class TemplatesService {
  constructor(
    private readonly accounts: TemplateAccounts,
    private readonly templates: TemplatesRepository,
    private readonly authors: AuthorsRepository,
    private readonly chores: Chores,
    private readonly inquirer: Inquirer,
    private readonly audit: AuditLog,
  ) {}

  async find(tenantId: string | undefined, filter: TemplateFilter): Promise<Template[]> {
    return this.templates.find({ ...filter, viewer: await this.accounts.viewerOf(tenantId) });
  }

  async get(tenantId: string | undefined, id: string): Promise<Template> {
    const [template] = await this.find(tenantId, { id });
    if (!template) throw new Refusal('not_found', 'no template has that id');
    return template;
  }

  async create(actor: Actor, request: TenantChoice & TemplateDraft): Promise<Template> {
    const { account, access } = await this.accounts.theOne(request);
    await this.chores.planned();
    // Claimed before Meta hears of it, so that no sync shows it to another tenant meanwhile. The claim
    // outlives a refusal, since the same name may be on its way in another language.
    await this.claimName(account, request);
    const said = await this.tell(account, createTemplate(account.bot, access, request));
    if (!said.ok) throw refusalOf(said);
    await this.templates.add(account, said.value);
    const template = await this.get(request.tenant_id, templateIdOf(account, said.value));
    await this.record(actor, 'template.created', template);
    return template;
  }

  async remove(
    actor: Actor,
    tenantId: string | undefined,
    id: string,
    { allLanguages }: { allLanguages: boolean },
  ): Promise<void> {
    const template = await this.get(tenantId, id);
    const { tenant_id, bot_id, business_account_id, name, language, platform_id } = template;
    const { account, access } = await this.accounts.theOne({
      tenant_id: tenantId,
      bot_id,
      business_account_id,
    });
    if (tenantId !== undefined && (tenant_id !== tenantId || (await this.isNobodys(account, name, tenantId))))
      throw new Refusal(
        'forbidden',
        "the template is shared by its business account, and is not this tenant's to delete",
      );
    const said = await this.tell(
      account,
      deleteTemplate(account.bot, access, name, allLanguages ? undefined : platform_id),
    );
    if (!said.ok) throw refusalOf(said);
    await this.templates.remove(account.id, name, allLanguages ? undefined : language);
    await this.record(actor, 'template.removed', template, { all_languages: allLanguages });
    // A sync that is under way may still bring it back.
    await this.chores.hasten(TEMPLATE_SYNC, bot_id, 'paced', [account.id]);
  }

  async sync(choice: TenantChoice): Promise<object> {
    const { account } = await this.accounts.theOne(choice);
    const key = { kind: TEMPLATE_SYNC, botId: account.bot.id, subject: account.id };
    const sync = await this.chores.refresh(key, 'now', META_WAIT_MS);
    if (!sync?.fresh)
      throw new Refusal('bad_gateway', 'Meta is slow to list the templates; the sync goes on');
    if (sync.trouble)
      throw new Refusal('bad_gateway', `Meta did not list the templates: ${sync.trouble.detail}`);
    return { bot_id: account.bot.id, business_account_id: account.id, synced_at: sync.ranAt };
  }

  private record(
    actor: Actor,
    action: string,
    { id, tenant_id, name, language }: Template,
    more = {},
  ): Promise<void> {
    const details = { name, language, ...more };
    return this.audit.append([auditEntryOf(actor, { tenant_id, action, target: id, details })]);
  }

  private async tell<Value>({ bot, id }: BusinessAccount, inquiry: Inquiry<Value>): Promise<Said<Value>> {
    const said = await this.inquirer.as(bot, AbortSignal.timeout(META_WAIT_MS))(inquiry);
    if (!said.ok && said.kind === 'unavailable')
      await this.chores.hasten(TEMPLATE_SYNC, bot.id, 'paced', [id]);
    return said;
  }

  /** What was made outside Relevo, in an account with several stewards, is none of theirs. */
  private async isNobodys(account: BusinessAccount, name: string, tenantId: string): Promise<boolean> {
    return (
      this.accounts.isSharedElsewhere(account, tenantId) && !(await this.authors.authorOf(account.id, name))
    );
  }

  /** A name that was made outside Relevo stays the account's. */
  private async claimName(
    account: BusinessAccount,
    { tenant_id, name, language }: TenantChoice & TemplateDraft,
  ): Promise<void> {
    if (this.accounts.isShared(account, tenant_id))
      await this.sync({ tenant_id, bot_id: account.bot.id, business_account_id: account.id });
    const namesakes = await this.templates.find({
      bot_id: account.bot.id,
      business_account_id: account.id,
      name,
    });
    if (namesakes.length === 0 && (await this.authors.claim(account.id, name, tenant_id))) return;

    const owner = namesakes[0]?.tenant_id ?? (await this.authors.authorOf(account.id, name));
    if (owner !== tenant_id || (await this.isNobodys(account, name, tenant_id)))
      throw new Refusal(
        'conflict',
        `the name ${quote(name)} is taken in this business account; choose another`,
      );
    if (namesakes.some((template) => template.language === toTemplateLanguage(language)))
      throw new Refusal('conflict', `the template ${quote(name)} exists in that language`);
  }
}
