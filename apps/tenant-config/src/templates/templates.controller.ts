import { Delete, Get, HttpCode, Post } from '@nestjs/common';
import { z } from 'zod';
import {
  closedObject,
  digitsSchema,
  nameSchema,
  oneOf,
  type TemplateDraft,
  templateDraftShape,
  templateLanguageSchema,
  templateNameSchema,
  toTemplateLanguage,
} from '#contracts';
import { ApiController, CheckedQuery, IdParam, JsonBody, type Page, pageOf, pageSizeSchema } from '#service';
import type { Template } from './templates.repository.js';
import { TemplatesService, type TenantChoice } from './templates.service.js';

const wordSchema = z
  .string()
  .regex(/^\w{1,64}$/, "must be one of Meta's words, such as APPROVED or UTILITY")
  .toUpperCase();

const viewerShape = { tenant_id: nameSchema.optional() };
const accountShape = { bot_id: nameSchema.optional(), business_account_id: digitsSchema.optional() };
const choiceShape = { tenant_id: nameSchema, ...accountShape };

const listQuerySchema = closedObject({
  ...viewerShape,
  ...accountShape,
  name: templateNameSchema.optional(),
  language: templateLanguageSchema.transform(toTemplateLanguage).optional(),
  status: wordSchema.optional(),
  category: wordSchema.optional(),
  cursor: z.guid('must be the next_cursor of a page').optional(),
  limit: pageSizeSchema,
});
const deleteQuerySchema = closedObject({
  ...viewerShape,
  all_languages: oneOf(['true', 'false']).optional(),
});

/** A tenant is not told whose a shared template is. */
function show(template: Template, viewerId = template.tenant_id): object {
  return { ...template, tenant_id: viewerId, shared: viewerId !== template.tenant_id };
}

@ApiController('templates')
export class TemplatesController {
  constructor(private readonly templates: TemplatesService) {}

  @Get()
  async list(
    @CheckedQuery(listQuerySchema) { tenant_id, limit, ...filter }: z.infer<typeof listQuerySchema>,
  ): Promise<Page<object>> {
    const rows = await this.templates.find(tenant_id, { ...filter, take: limit + 1 });
    return pageOf(
      rows,
      limit,
      ({ id }) => id,
      (template) => show(template, tenant_id),
    );
  }

  @Get(':id')
  async get(
    @IdParam() id: string,
    @CheckedQuery(closedObject(viewerShape)) { tenant_id }: { tenant_id?: string },
  ): Promise<object> {
    return show(await this.templates.get(tenant_id, id), tenant_id);
  }

  @Post()
  async create(
    @JsonBody(closedObject({ ...choiceShape, ...templateDraftShape })) request: TenantChoice & TemplateDraft,
  ): Promise<object> {
    return show(await this.templates.create(request));
  }

  @Post('sync')
  @HttpCode(200)
  sync(@JsonBody(closedObject(choiceShape)) choice: TenantChoice): Promise<object> {
    return this.templates.sync(choice);
  }

  @Delete(':id')
  @HttpCode(204)
  remove(
    @IdParam() id: string,
    @CheckedQuery(deleteQuerySchema) { tenant_id, all_languages }: z.infer<typeof deleteQuerySchema>,
  ): Promise<void> {
    return this.templates.remove(tenant_id, id, { allLanguages: all_languages === 'true' });
  }
}
