import { Get } from '@nestjs/common';
import { z } from 'zod';
import { closedObject, nameSchema, platformIdSchema } from '#contracts';
import { ApiController, CheckedQuery, IdParam, type Page, pageOf, pageSizeSchema, Refusal } from '#service';
import { ConversationsRepository, parseState } from './conversations.repository.js';
import type { ConversationRow } from './entities.js';

const listQuerySchema = closedObject({
  tenant_id: nameSchema.optional(),
  bot_id: nameSchema.optional(),
  chat_id: platformIdSchema.optional(),
  cursor: z.guid().optional(),
  limit: pageSizeSchema,
});
type ListQuery = z.infer<typeof listQuerySchema>;

function show({ user, state, ...conversation }: ConversationRow): object {
  const shownUser = user && {
    id: user.platform_id,
    name: user.name,
    language: user.language,
    phone: user.phone,
  };
  return { ...conversation, user: shownUser, state: parseState(state) };
}

@ApiController('conversations')
export class ConversationsController {
  constructor(private readonly conversations: ConversationsRepository) {}

  @Get()
  async list(@CheckedQuery(listQuerySchema) { cursor, limit, ...filter }: ListQuery): Promise<Page<object>> {
    return pageOf(await this.conversations.list(filter, cursor, limit + 1), limit, ({ id }) => id, show);
  }

  @Get(':id')
  async get(@IdParam() id: string): Promise<object> {
    const conversation = await this.conversations.find(id);
    if (!conversation) throw new Refusal('not_found', 'no conversation has that id');
    return show(conversation);
  }
}
