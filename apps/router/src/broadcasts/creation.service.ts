import { Injectable } from '@nestjs/common';
import { FairSlots, UnavailableError } from '#concurrency';
import { BROADCAST_LIMITS, type BroadcastPreview, type BroadcastRequest, deriveId } from '#contracts';
import { type Reach, storableText } from '#database';
import { Refusal } from '#service';
import { BroadcastsRepository, type RequestIdentity } from './broadcasts.repository.js';
import { compose } from './content/compose.js';
import { BroadcastDriver } from './delivery/driver.js';
import { type Approval, Drafting } from './drafting.js';
import { KnownUsers } from './recipients/known-users.js';
import { RecipientsRepository } from './recipients/recipients.repository.js';
import { pagesOf } from './recipients/roster.js';

function identityOf(request: BroadcastRequest, key: string | undefined): RequestIdentity | undefined {
  if (key === undefined) return undefined;
  return {
    key: deriveId('broadcast', request.tenant_id, key),
    fingerprint: deriveId(JSON.stringify(request)),
  };
}

@Injectable()
export class CreationService {
  /** A file can unpack to many times its size, so a tenant's are read one at a time. */
  private readonly lines = new FairSlots<string>({ eachMax: 1 });

  constructor(
    private readonly drafting: Drafting,
    private readonly broadcasts: BroadcastsRepository,
    private readonly recipients: RecipientsRepository,
    private readonly users: KnownUsers,
    private readonly driver: BroadcastDriver,
  ) {}

  create(reach: Reach, request: BroadcastRequest, idempotencyKey: string | undefined): Promise<string> {
    const identity = identityOf(request, idempotencyKey);
    return this.lines.run(request.tenant_id, async () => {
      const earlier = await this.madeBy(reach, identity);
      if (earlier !== undefined) return earlier;
      const approval = await this.drafting.approve(request);
      const { id } = approval.edition;
      try {
        await this.store(reach, request, approval, identity);
        this.driver.wake();
        return id;
      } catch (error) {
        await this.broadcasts.discard(id);
        // Another replica may have been storing the same request.
        const rival = await this.madeBy(reach, identity);
        if (rival === undefined) throw error;
        return rival;
      }
    });
  }

  async preview(request: BroadcastRequest): Promise<BroadcastPreview> {
    const { tenant_id, bot_id } = request;
    const { edition, total, duplicates, samples } = await this.lines.run(tenant_id, () =>
      this.drafting.approve(request),
    );
    const shown = (await this.users.complete(tenant_id, bot_id, samples)).map((recipient) => ({
      chat_id: recipient.to.chat_id,
      language: recipient.language ?? null,
      message: compose(edition, recipient).message?.content ?? {},
    }));
    return { total, duplicates, samples: shown };
  }

  private async madeBy(reach: Reach, identity: RequestIdentity | undefined): Promise<string | undefined> {
    const made = identity && (await this.broadcasts.madeBy(reach, identity));
    if (made && made.fingerprint !== identity.fingerprint)
      throw new Refusal('conflict', 'this Idempotency-Key was used for a different broadcast');
    return made?.id;
  }

  /** In many short statements, of which only the last makes it a broadcast. */
  private async store(
    reach: Reach,
    request: BroadcastRequest,
    { edition: { id, bot, script }, account_id, total, roster }: Approval,
    identity: RequestIdentity | undefined,
  ): Promise<void> {
    const { tenant_id, bot_id, name, topic, metadata, send_at } = request;
    const draft = {
      id,
      tenant_id,
      bot_id,
      account_id,
      name: name && storableText(name),
      topic,
      script: JSON.stringify(script),
      metadata: metadata && JSON.stringify(metadata),
      total,
      send_at: send_at && new Date(Math.max(Date.parse(send_at), 0)).toISOString(),
    };
    const { unfinished } = BROADCAST_LIMITS;
    if (!(await this.broadcasts.draft(reach, draft, unfinished)))
      throw new Refusal(
        'too_many',
        `${tenant_id} has ${unfinished} unfinished broadcasts; cancel one, or wait`,
      );
    if (roster) {
      for await (const page of pagesOf(roster, bot, request))
        await this.recipients.add(id, page, { isLast: false });
      await this.recipients.add(id, [], { isLast: true });
    }
    if (!(await this.broadcasts.launch(id, identity)))
      throw new UnavailableError('storing the recipients took too long');
  }
}
