import { Controller } from '@nestjs/common';
import { Answers } from '#broker';
import {
  type ApiKey,
  KEYS_PATTERN,
  type KeysAnswer,
  keysApi,
  type KeysQuestion,
  type Page,
} from '#contracts';
import { pageOf, type RequestTo, Serves } from '#service';
import { KeysRepository } from './keys.repository.js';
import { KeysService } from './keys.service.js';

@Controller()
export class KeysController {
  constructor(
    private readonly keys: KeysService,
    private readonly repository: KeysRepository,
  ) {}

  @Serves(keysApi.create)
  create({ caller, body }: RequestTo<typeof keysApi.create>): Promise<ApiKey> {
    return this.keys.create(caller, body);
  }

  @Serves(keysApi.list)
  async list({ caller, query }: RequestTo<typeof keysApi.list>): Promise<Page<ApiKey>> {
    return pageOf(
      await this.repository.find(caller, query, query.limit + 1),
      query.limit,
      ({ id }) => id,
      (key) => key,
    );
  }

  @Serves(keysApi.get)
  get({ caller, params }: RequestTo<typeof keysApi.get>): Promise<ApiKey> {
    return this.keys.get(caller, params.id);
  }

  @Serves(keysApi.revoke)
  revoke({ caller, params }: RequestTo<typeof keysApi.revoke>): Promise<void> {
    return this.keys.revoke(caller, params.id);
  }

  @Answers(KEYS_PATTERN)
  async find({ hashes }: KeysQuestion): Promise<KeysAnswer> {
    const keys = await this.repository.byHash(hashes);
    return hashes.map((hash) => keys.get(hash) ?? null);
  }
}
