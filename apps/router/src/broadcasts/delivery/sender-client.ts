import { Injectable, type OnApplicationShutdown } from '@nestjs/common';
import { Broker, BrokerClient } from '#broker';
import {
  BROADCAST_OFFER_PATTERN,
  BROADCAST_REVIEW_PATTERN,
  type BroadcastOffer,
  type BroadcastReview,
  type OfferAnswer,
  type ReviewAnswer,
} from '#contracts';

const OFFER_LENGTH_TARGET = 512 * 1024;

function offersOf(parcels: BroadcastOffer['parcels']): BroadcastOffer[] {
  const offers: BroadcastOffer[] = [];
  let length = Infinity;
  for (const parcel of parcels) {
    if (length >= OFFER_LENGTH_TARGET) {
      offers.push({ parcels: [] });
      length = 0;
    }
    offers.at(-1)?.parcels.push(parcel);
    length += JSON.stringify(parcel).length;
  }
  return offers;
}

/** Every failure is an `UnavailableError`, after which the next review shows what did arrive. */
@Injectable()
export class SenderClient implements OnApplicationShutdown {
  private readonly client: BrokerClient;

  constructor(broker: Broker) {
    this.client = new BrokerClient(broker, [BROADCAST_OFFER_PATTERN, BROADCAST_REVIEW_PATTERN]);
  }

  review(review: BroadcastReview): Promise<ReviewAnswer> {
    return this.client.ask<ReviewAnswer>(BROADCAST_REVIEW_PATTERN, review);
  }

  async offer(parcels: BroadcastOffer['parcels']): Promise<OfferAnswer> {
    for (const offer of offersOf(parcels)) {
      const answer = await this.client.ask<OfferAnswer>(BROADCAST_OFFER_PATTERN, offer);
      if (answer.over_quota) return answer;
    }
    return {};
  }

  onApplicationShutdown(): Promise<void> {
    return this.client.close();
  }
}
