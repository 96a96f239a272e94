import { Controller } from '@nestjs/common';
import { type Arrival, Drains } from '#broker';
import { type BulkReport, type DeadLetter, deadLettersApi as api, type Page } from '#contracts';
import { type RequestTo, Serves } from '#service';
import { DeadLettersRepository, type Group } from './dead-letters.repository.js';
import { DeadLettersService } from './dead-letters.service.js';

@Controller()
export class DeadLettersController {
  constructor(
    private readonly letters: DeadLettersService,
    private readonly repository: DeadLettersRepository,
  ) {}

  @Drains('relevo.dead')
  store(arrivals: Arrival[]): Promise<void> {
    return this.letters.store(arrivals);
  }

  @Serves(api.list)
  async list({ caller, query }: RequestTo<typeof api.list>): Promise<Page<DeadLetter>> {
    const { cursor, limit, ...filter } = query;
    const { letters, next } = await this.repository.page(caller, filter, {
      order: 'DESC',
      below: cursor,
      take: limit,
    });
    return { data: letters, next_cursor: next ?? null };
  }

  @Serves(api.groups)
  async groups({ caller, query }: RequestTo<typeof api.groups>): Promise<Page<Group>> {
    return { data: await this.repository.groups(caller, query), next_cursor: null };
  }

  @Serves(api.get)
  get({ caller, params }: RequestTo<typeof api.get>): Promise<DeadLetter> {
    return this.letters.get(caller, params.id);
  }

  @Serves(api.retry)
  async retry({ caller, params, body }: RequestTo<typeof api.retry>): Promise<{ id: string }> {
    await this.letters.retry(caller, params.id, body.payload);
    return params;
  }

  @Serves(api.discard)
  discard({ caller, params }: RequestTo<typeof api.discard>): Promise<void> {
    return this.letters.discard(caller, params.id);
  }

  @Serves(api.retryAll)
  retryAll({ caller, body }: RequestTo<typeof api.retryAll>): Promise<BulkReport> {
    return this.letters.closeAll(caller, 'retried', body);
  }

  @Serves(api.discardAll)
  discardAll({ caller, body }: RequestTo<typeof api.discardAll>): Promise<BulkReport> {
    return this.letters.closeAll(caller, 'discarded', body);
  }
}
