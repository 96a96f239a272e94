import { Controller } from '@nestjs/common';
import { type Page, templatesApi as api } from '#contracts';
import { pageOf, type RequestTo, Serves } from '#service';
import type { Template } from './templates.repository.js';
import { TemplatesService } from './templates.service.js';

/** A tenant is not told whose a shared template is. */
function show(template: Template, viewerId = template.tenant_id): object {
  return { ...template, tenant_id: viewerId, shared: viewerId !== template.tenant_id };
}

@Controller()
export class TemplatesController {
  constructor(private readonly templates: TemplatesService) {}

  @Serves(api.list)
  async list({ query }: RequestTo<typeof api.list>): Promise<Page<object>> {
    const { tenant_id, limit, ...filter } = query;
    return pageOf(
      await this.templates.find(tenant_id, { ...filter, take: limit + 1 }),
      limit,
      ({ id }) => id,
      (template) => show(template, tenant_id),
    );
  }

  @Serves(api.get)
  async get({ params, query }: RequestTo<typeof api.get>): Promise<object> {
    return show(await this.templates.get(query.tenant_id, params.id), query.tenant_id);
  }

  @Serves(api.create)
  async create({ caller, body }: RequestTo<typeof api.create>): Promise<object> {
    return show(await this.templates.create(caller.actor, body));
  }

  @Serves(api.sync)
  sync({ body }: RequestTo<typeof api.sync>): Promise<object> {
    return this.templates.sync(body);
  }

  @Serves(api.remove)
  remove({ caller, params, query }: RequestTo<typeof api.remove>): Promise<void> {
    const allLanguages = query.all_languages === 'true';
    return this.templates.remove(caller.actor, query.tenant_id, params.id, { allLanguages });
  }
}
