import { Injectable } from '@nestjs/common';
import type { Arrival } from '#broker';
import { groupBy, isRecord, type Parcel, type UpdateNote, updateNoteSchema } from '#contracts';
import { Lanes } from '#lanes';
import { Bell } from './bell.js';
import { PushFeeder } from './push-feeder.js';
import { UpdateLog } from './update-log.js';

type Note = Parcel<UpdateNote>;

function isUpdate({ parcel }: Arrival): boolean {
  return isRecord(parcel?.body) && parcel.body.note === 'update';
}

/** Takes from the broker what `drop_in` routes hand over. It is safe to repeat. */
@Injectable()
export class UpdateIntake {
  constructor(
    private readonly lanes: Lanes,
    private readonly log: UpdateLog,
    private readonly bell: Bell,
    private readonly feeder: PushFeeder,
  ) {}

  /** Returns the arrivals that are not its business. */
  async takeFrom(arrivals: Arrival[]): Promise<Arrival[]> {
    const own = arrivals.filter(isUpdate);
    if (own.length === 0) return arrivals;
    await this.lanes.intake.accept(
      own,
      updateNoteSchema,
      () => ({ gate: '' }),
      (notes) => this.append(notes),
    );
    return arrivals.filter((arrival) => !isUpdate(arrival));
  }

  /** None becomes a job here. */
  private async append(notes: Note[]): Promise<[]> {
    await Promise.all(
      [...groupBy(notes, ({ body }) => body.log)].map(async ([key, own]) => {
        if (await this.log.append(own)) this.feeder.wake();
        else this.bell.ring(key);
      }),
    );
    return [];
  }
}
