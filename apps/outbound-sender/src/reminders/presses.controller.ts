import { Controller } from '@nestjs/common';
import { Answers } from '#broker';
import {
  chatLaneOf,
  type Delivery,
  type OutboundMessage,
  type Parcel,
  PRESS_PATTERN,
  type PressAnswer,
  type PressQuestion,
} from '#contracts';
import { Database, statement } from '#database';
import { SCHEMA } from '../schema.js';
import type { SendNotes } from '../sending/send-notes.js';
import { deliveryOf, isPressable, pressKeyOf } from './pressables.js';

interface Head {
  fence: string | null;
  parcel: string;
  progress: string | null;
}

/** A send leaves its lane in the commit that stores its metadata, so one statement finds it in one place or the other. */
const SELECT = statement<{ delivery: string | null; heads: Head[] | null }>(`
  SELECT (SELECT delivery FROM ${SCHEMA}.pressables WHERE key = $1) AS delivery, (
    SELECT json_agg(json_build_object('fence', fence::text, 'parcel', parcel, 'progress', progress))
    FROM ${SCHEMA}.lanes WHERE key = ANY ($2) AND strpos(parcel, '"metadata"') > 0
  ) AS heads`);

@Controller()
export class PressesController {
  constructor(private readonly database: Database) {}

  /** Both kinds of key derive from the tenant, so nothing of another's can be found. */
  @Answers(PRESS_PATTERN)
  async describe(question: PressQuestion): Promise<PressAnswer> {
    const { account_id, chat_ids, platform_id } = question;
    const lanes = chat_ids.map((chat_id) => chatLaneOf({ ...question, to: { chat_id, account_id } }));
    const [row] = await this.database
      .for({ tenantId: question.tenant_id, isForMessage: true })
      .run(SELECT, [pressKeyOf(question, chat_ids[0], platform_id), lanes]);
    if (row?.delivery) return { delivery: JSON.parse(row.delivery) as Delivery };

    for (const { fence, parcel, progress } of row?.heads ?? []) {
      const { body: message } = JSON.parse(parcel) as Parcel<OutboundMessage>;
      const { sent = [] } = JSON.parse(progress ?? '{}') as Partial<SendNotes>;
      if (!isPressable(message)) continue;
      if (sent.flat().includes(platform_id)) return { delivery: deliveryOf(message) };
      if (fence !== null) return { attempt: fence };
    }
    return {};
  }
}
