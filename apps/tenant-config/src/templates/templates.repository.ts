import { Injectable } from '@nestjs/common';
import type { MetaTemplate, TemplateChange, TemplateName } from '#channels';
import { deriveId } from '#contracts';
import { columns, Database, EVERY_TENANT, type Reach, type Statement, statement, textArray } from '#database';
import { SCHEMA } from '../schema.js';
import type { BusinessAccount } from '../whatsapp/business-accounts.js';
import { ERASED_AUTHOR } from './authors.repository.js';
import { ACCOUNTS_SETTING } from './migration.js';

const TABLE = `${SCHEMA}.templates`;
const IN_ACCOUNT = '(bot_id, business_account_id) = ($1, $2)';

export interface Template extends MetaTemplate {
  id: string;
  /** Its author, or else its account's steward. */
  tenant_id: string;
  bot_id: string;
  business_account_id: string;
  updated_at: Date;
}

export interface TemplateFilter {
  /** Only what this tenant may see in these accounts. */
  viewer?: Reach & { tenantId: string; accounts: BusinessAccount[] };
  id?: string;
  bot_id?: string;
  business_account_id?: string;
  name?: string;
  language?: string;
  status?: string;
  category?: string;
  cursor?: string;
  take?: number;
}

const FILTERS = ['id', 'bot_id', 'business_account_id', 'name', 'language', 'status', 'category'] as const;

type Row = Omit<Template, 'components'> & { components: string };

/** Row security hides other tenants' templates. A tenant's own are hidden here once it has left their account. */
const SELECT = `
  SELECT id, tenant_id, bot_id, business_account_id, platform_id,
    name, language, status, reason, category, quality, parameter_format, components, updated_at
  FROM ${TABLE}
  WHERE ($1::text[] IS NULL OR (bot_id = ANY ($1) AND bot_id || '/' || business_account_id = ANY ($2)))
    AND ($3::uuid IS NULL OR id > $3)
    AND ${FILTERS.map((column, index) => `(${column} = $${5 + index} OR $${5 + index} IS NULL)`).join(' AND ')}
  ORDER BY id LIMIT $4`;

/** A row that a webhook or the API has written since `$4`, when Meta was asked, is newer than this. */
const SAVE = `
  INSERT INTO ${TABLE} AS known (bot_id, business_account_id, tenant_id, common, status_at, quality_at, category_at, updated_at,
    id, platform_id, name, language, status, reason, category, quality, parameter_format, components)
  SELECT $1, $2, coalesce(author.tenant_id, $3), author.tenant_id IS NULL, second, second, second, now(), given.*
  FROM date_trunc('second', coalesce($4::timestamptz, now())) AS second,
    unnest($5::uuid[], $6::text[], $7::text[], $8::text[], $9::text[], $10::text[], $11::text[], $12::text[], $13::text[], $14::text[])
      AS given (id, platform_id, name)
    LEFT JOIN ${SCHEMA}.template_authors AS author ON (author.business_account_id, author.name) = ($2, given.name)
  WHERE author.tenant_id IS DISTINCT FROM '${ERASED_AUTHOR}'
  ON CONFLICT (id) DO UPDATE
  SET (tenant_id, common, status_at, quality_at, category_at, updated_at, platform_id, status, reason, category, quality, parameter_format, components) = (
    excluded.tenant_id, excluded.common, excluded.status_at, excluded.quality_at, excluded.category_at, excluded.updated_at, excluded.platform_id,
    excluded.status, excluded.reason, excluded.category, excluded.quality, excluded.parameter_format, excluded.components)`;

const ADD = statement(`${SAVE} WHERE known.platform_id <> excluded.platform_id`);

const REPLACE = statement(`
  WITH gone AS (DELETE FROM ${TABLE} WHERE ${IN_ACCOUNT} AND id <> ALL ($5::uuid[]) AND updated_at < $4::timestamptz)
  ${SAVE} WHERE known.updated_at < $4`);

/** Meta's times are whole seconds. News that is no later than what is known, yet differs, leaves a doubt. */
function changeOf(aspect: TemplateChange['aspect']): Statement<{ settled: boolean }> {
  return statement(`
    WITH before AS (SELECT * FROM ${TABLE} WHERE id = $1 AND platform_id = coalesce($2, platform_id)),
    changed AS (
      UPDATE ${TABLE} SET ${aspect} = $3, ${aspect}_at = $4, updated_at = now(), reason = CASE WHEN ${aspect === 'status'} THEN $5 ELSE reason END
      WHERE id IN (SELECT id FROM before) AND ${aspect}_at <= $4
    )
    SELECT ${aspect}_at < $4 OR ${aspect} IS NOT DISTINCT FROM $3 AS settled FROM before`);
}
const CHANGES = { status: changeOf('status'), quality: changeOf('quality'), category: changeOf('category') };

const REMOVE = statement(
  `DELETE FROM ${TABLE} WHERE business_account_id = $1 AND name = $2 AND language = coalesce($3, language)`,
);

export function templateIdOf(account: BusinessAccount, { name, language }: TemplateName): string {
  return deriveId('template', account.bot.id, account.id, name, language);
}

function valuesOf(account: BusinessAccount, templates: MetaTemplate[], askedAt?: Date): unknown[] {
  // A template that moved between pages is listed twice.
  const byId = new Map(templates.map((template) => [templateIdOf(account, template), template]));
  const rows = [...byId].map(([id, template]) => ({ ...template, id }));
  return [
    account.bot.id,
    account.id,
    account.stewardId,
    askedAt,
    ...columns(
      rows,
      'id',
      'platform_id',
      'name',
      'language',
      'status',
      'reason',
      'category',
      'quality',
      'parameter_format',
    ),
    textArray(rows.map(({ components }) => JSON.stringify(components))),
  ];
}

@Injectable()
export class TemplatesRepository {
  constructor(private readonly database: Database) {}

  async find({ viewer, cursor, take, ...filter }: TemplateFilter): Promise<Template[]> {
    const botIds = viewer?.accounts.map(({ bot }) => bot.id);
    const accounts = viewer?.accounts.map(({ bot, id }) => `${bot.id}/${id}`) ?? [];
    const rows = await this.database.for(viewer ?? EVERY_TENANT).transaction(async (manager) => {
      await manager.query('SELECT set_config($1, $2, true)', [ACCOUNTS_SETTING, accounts.join(' ')]);
      return manager.query<Row[]>(SELECT, [
        botIds,
        accounts,
        cursor,
        take,
        ...FILTERS.map((key) => filter[key]),
      ]);
    });
    return rows.map((row) => ({ ...row, components: JSON.parse(row.components) as unknown[] }));
  }

  /** A sync that has seen the template already knows more, and stands. */
  async add(account: BusinessAccount, template: MetaTemplate): Promise<void> {
    await this.database.run(ADD, valuesOf(account, [template]));
  }

  /** Makes the account hold what Meta listed when it was asked. */
  async replace(account: BusinessAccount, templates: MetaTemplate[], askedAt: Date): Promise<void> {
    await this.database.run(REPLACE, valuesOf(account, templates, askedAt));
  }

  /** False when Meta has to be asked: the template is not known, or the order of the news is not. */
  async change(account: BusinessAccount, change: TemplateChange, at: string): Promise<boolean> {
    const { aspect, platformId, value, reason } = change;
    const values = [templateIdOf(account, change), platformId, value, at, reason];
    const [row] = await this.database.run(CHANGES[aspect], values);
    return row?.settled ?? false;
  }

  /** From every bot that reaches the account. Without a language, all of them. */
  async remove(accountId: string, name: string, language?: string): Promise<void> {
    await this.database.run(REMOVE, [accountId, name, language]);
  }
}
