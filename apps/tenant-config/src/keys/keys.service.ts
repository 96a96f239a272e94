import { randomBytes, randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { Broker } from '#broker';
import { type ApiKey, type KeyRequest, SCOPES } from '#contracts';
import { type Caller, hashOfToken, Refusal } from '#service';
import { KeysRepository, LIVE_KEYS_MAX } from './keys.repository.js';

const HINT_LENGTH = 10;

/** Otherwise a key could outgrow or outlive itself by making another. */
function expiryWithin(
  caller: Caller,
  { scopes, expires_at = caller.expiresAt }: KeyRequest,
): string | undefined {
  const lacking = scopes.find((scope) => !caller.scopes.includes(scope));
  if (lacking) throw new Refusal('forbidden', `this key cannot give the scope ${lacking}, which it lacks`);
  if (caller.expiresAt && expires_at && Date.parse(expires_at) > Date.parse(caller.expiresAt))
    throw new Refusal('forbidden', `this key cannot make one that outlives it, past ${caller.expiresAt}`);
  return expires_at;
}

@Injectable()
export class KeysService {
  constructor(
    private readonly repository: KeysRepository,
    private readonly broker: Broker,
  ) {}

  async create(caller: Caller, request: KeyRequest): Promise<ApiKey & { key: string }> {
    const key = `rlv1_${randomBytes(32).toString('base64url')}`;
    const added = await this.repository.add(caller, {
      ...request,
      id: randomUUID(),
      hash: hashOfToken(key),
      hint: key.slice(0, HINT_LENGTH),
      scopes: SCOPES.filter((scope) => request.scopes.includes(scope)),
      expires_at: expiryWithin(caller, request),
    });
    if (added === 'no tenant') throw new Refusal('not_found', `there is no tenant ${request.tenant_id}`);
    if (added === 'too many')
      throw new Refusal('conflict', `a tenant can have ${LIVE_KEYS_MAX} keys in use; revoke one first`);
    return { ...added, key };
  }

  async get(caller: Caller, id: string): Promise<ApiKey> {
    const [key] = await this.repository.find(caller, { id });
    if (!key) throw new Refusal('not_found', 'no key has that id');
    return key;
  }

  async revoke(caller: Caller, id: string): Promise<void> {
    await this.get(caller, id);
    await this.repository.revoke(caller, id);
    this.broker.announce('relevo.config', { version: 1, revoked_key: id });
  }
}
