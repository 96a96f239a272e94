import { Controller, Delete, Get, HttpCode, Post } from '@nestjs/common';
import { z } from 'zod';
import { type Arrival, Drains } from '#broker';
import { closedObject, type DeadLetter, PAYLOAD_DEPTH_MAX } from '#contracts';
import { ApiController, CheckedQuery, IdParam, JsonBody, type Page, pageOf, pageSizeSchema } from '#service';
import { DeadLettersRepository, type Group } from './dead-letters.repository.js';
import { type BulkReport, DeadLettersService } from './dead-letters.service.js';
import { type Filter, filterShape } from './filter.js';

const cursorSchema = z.string().regex(/^\d{1,18}$/, 'must be the next_cursor of a page');
const listQuerySchema = closedObject({
  ...filterShape,
  cursor: cursorSchema.optional(),
  limit: pageSizeSchema,
});
type ListQuery = z.infer<typeof listQuerySchema>;

const bulkSchema = closedObject({
  ...filterShape,
  all: z.boolean().default(false),
  dry_run: z.boolean().default(false),
})
  .transform(({ all, dry_run, ...filter }) => ({ all, dryRun: dry_run, filter }))
  .refine(({ all, filter }) => all || Object.keys(filter).length > 0, 'give a filter, or "all": true');
type Bulk = z.infer<typeof bulkSchema>;

const retrySchema = closedObject({ payload: z.unknown().optional() });

@Controller()
export class DeadLetterIntakeController {
  constructor(private readonly letters: DeadLettersService) {}

  @Drains('relevo.dead')
  store(arrivals: Arrival[]): Promise<void> {
    return this.letters.store(arrivals);
  }
}

@ApiController('dead-letters')
export class DeadLettersController {
  constructor(
    private readonly letters: DeadLettersService,
    private readonly repository: DeadLettersRepository,
  ) {}

  @Get()
  async list(
    @CheckedQuery(listQuerySchema) { cursor, limit, ...filter }: ListQuery,
  ): Promise<Page<DeadLetter | null>> {
    const rows = await this.repository.list(filter, { order: 'DESC', below: cursor, take: limit + 1 });
    return pageOf(
      rows,
      limit,
      ({ position }) => position,
      ({ letter }) => letter,
    );
  }

  @Get('groups')
  async groups(@CheckedQuery(closedObject(filterShape)) filter: Filter): Promise<Page<Group>> {
    return { data: await this.repository.groups(filter), next_cursor: null };
  }

  @Get(':id')
  get(@IdParam() id: string): Promise<DeadLetter> {
    return this.letters.get(id);
  }

  @Post(':id/retry')
  @HttpCode(202)
  async retry(
    @IdParam() id: string,
    @JsonBody(retrySchema, PAYLOAD_DEPTH_MAX + 1) body: { payload?: unknown },
  ): Promise<{ id: string }> {
    await this.letters.retry(id, body.payload);
    return { id };
  }

  @Delete(':id')
  @HttpCode(204)
  discard(@IdParam() id: string): Promise<void> {
    return this.letters.discard(id);
  }

  @Post('retry')
  @HttpCode(200)
  retryAll(@JsonBody(bulkSchema) { filter, dryRun }: Bulk): Promise<BulkReport> {
    return this.letters.closeAll('retried', filter, dryRun);
  }

  @Post('discard')
  @HttpCode(200)
  discardAll(@JsonBody(bulkSchema) { filter, dryRun }: Bulk): Promise<BulkReport> {
    return this.letters.closeAll('discarded', filter, dryRun);
  }
}
