import { Injectable } from '@nestjs/common';
import type { z } from 'zod';
import { type Arrival, Broker } from '#broker';
import { check, formatProblems, type Shipment } from '#contracts';
import { UnstorableError } from '#database';
import { bury, buryUnreadable } from '#lanes';

const STAGE = 'tenant-config';
const CONFIRM_TIMEOUT_MS = 4000;

type Follow<Body> = (body: Body) => Promise<void>;

async function followOrBury<Body>(
  arrival: Arrival,
  schema: z.ZodType<Body>,
  follow: Follow<Body>,
): Promise<Shipment | undefined> {
  if (!arrival.parcel) return buryUnreadable(STAGE, arrival.text, arrival.fault);
  const body = check(schema, arrival.parcel.body);
  if (!body.ok)
    return bury(STAGE, arrival.parcel, { reason: 'invalid_payload', detail: formatProblems(body.problems) });
  try {
    await follow(body.value);
    return undefined;
  } catch (error) {
    if (!(error instanceof UnstorableError)) throw error;
    return bury(STAGE, arrival.parcel, { reason: 'unstorable', detail: error.message });
  }
}

/** Takes what this service's queues bring. It has no lanes, so `follow` must be harmless when repeated. */
@Injectable()
export class Intake {
  constructor(private readonly broker: Broker) {}

  /** The batch is acknowledged only after its dead letters are confirmed, so they need no outbox. */
  async take<Body>(arrivals: Arrival[], schema: z.ZodType<Body>, follow: Follow<Body>): Promise<void> {
    const letters: string[] = [];
    for (const arrival of arrivals) {
      const letter = await followOrBury(arrival, schema, follow);
      if (letter) letters.push(JSON.stringify(letter.parcel));
    }
    if (letters.length > 0)
      await this.broker.publisher.publish('relevo.dead', 0, letters, CONFIRM_TIMEOUT_MS);
  }
}
