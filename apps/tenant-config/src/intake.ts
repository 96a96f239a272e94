import { Injectable } from '@nestjs/common';
import type { z } from 'zod';
import { type Arrival, Broker } from '#broker';
import { check, formatProblems, type Parcel, type Shipment } from '#contracts';
import { UnstorableError } from '#database';
import { bury, buryUnreadable } from '#lanes';

const STAGE = 'tenant-config';
const CONFIRM_TIMEOUT_MS = 4000;

type Follow<Body> = (bodies: Body[]) => Promise<void>;

type Reading<Body> = { parcel: Parcel; body: Body } | { letter: Shipment };

function read<Body>(arrival: Arrival, schema: z.ZodType<Body>): Reading<Body> {
  if (!arrival.parcel) return { letter: buryUnreadable(STAGE, arrival.text, arrival.fault) };
  const { parcel } = arrival;
  const body = check(schema, parcel.body);
  if (body.ok) return { parcel, body: body.value };
  return {
    letter: bury(STAGE, parcel, { reason: 'invalid_payload', detail: formatProblems(body.problems) }),
  };
}

/** All at once, unless Postgres refuses one of them. Returns the dead letters. */
async function followOrBury<Body>(
  items: { parcel: Parcel; body: Body }[],
  follow: Follow<Body>,
): Promise<Shipment[]> {
  try {
    await follow(items.map(({ body }) => body));
    return [];
  } catch (error) {
    if (!(error instanceof UnstorableError)) throw error;
    if (items.length === 1)
      return items.map(({ parcel }) => bury(STAGE, parcel, { reason: 'unstorable', detail: error.message }));
    const letters: Shipment[] = [];
    for (const item of items) letters.push(...(await followOrBury([item], follow)));
    return letters;
  }
}

/** Takes what this service's queues bring. It has no lanes, so `follow` must be harmless when repeated. */
@Injectable()
export class Intake {
  constructor(private readonly broker: Broker) {}

  /** The batch is acknowledged only after its dead letters are confirmed, so they need no outbox. */
  async take<Body>(arrivals: Arrival[], schema: z.ZodType<Body>, follow: Follow<Body>): Promise<void> {
    const readings = arrivals.map((arrival) => read(arrival, schema));
    const unread = readings.flatMap((reading) => ('letter' in reading ? [reading.letter] : []));
    const refused = await followOrBury(
      readings.filter((reading) => 'body' in reading),
      follow,
    );
    const letters = [...unread, ...refused].map(({ parcel }) => JSON.stringify(parcel));
    if (letters.length > 0)
      await this.broker.publisher.publish('relevo.dead', 0, letters, CONFIRM_TIMEOUT_MS);
  }
}
