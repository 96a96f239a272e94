import { Controller } from '@nestjs/common';
import { type Arrival, Drains } from '#broker';
import {
  type FactsNote,
  isRecord,
  type Note,
  noteSchema,
  outboundMessageSchema,
  type Parcel,
  type StatusNote,
} from '#contracts';
import { Lanes } from '#lanes';
import { LiveConfig } from '#tenancy';
import { ChatFacts } from './chats/chat-facts.js';
import { StatusIntake } from './deliveries/status-intake.js';
import { Allowances } from './limits/allowances.js';
import { placementOf } from './sending/plan.js';

/** One that is not valid goes on with the messages, and becomes a dead letter there. */
function isNote({ parcel }: Arrival): boolean {
  const body = parcel?.body;
  return (
    isRecord(body) &&
    'note' in body &&
    body.tenant_id === parcel?.tenant_id &&
    noteSchema.safeParse(body).success
  );
}

@Controller()
export class OutboundController {
  constructor(
    private readonly lanes: Lanes,
    private readonly config: LiveConfig,
    private readonly facts: ChatFacts,
    private readonly statuses: StatusIntake,
    private readonly allowances: Allowances,
  ) {}

  @Drains('relevo.outbound')
  async store(arrivals: Arrival[]): Promise<void> {
    const [notes, others]: [Parcel<Note>[], Arrival[]] = [[], []];
    for (const arrival of arrivals) {
      if (isNote(arrival)) notes.push(arrival.parcel as Parcel<Note>);
      else others.push(arrival);
    }
    await Promise.all([
      this.statuses.accept(notes.filter((note): note is Parcel<StatusNote> => note.body.note === 'status')),
      this.storeMessages(
        others,
        notes.flatMap(({ body }) => (body.note === 'facts' ? [body] : [])),
      ),
    ]);
  }

  /** The facts go first: a reply needs the window that its event opened. */
  private async storeMessages(arrivals: Arrival[], notes: FactsNote[]): Promise<void> {
    await Promise.all([
      this.facts.record(
        notes.flatMap(({ tenant_id, facts }) => facts.map((fact) => ({ ...fact, tenant_id }))),
      ),
      ...notes.map(async (note) => {
        const bot = this.config.bot(note.bot_id);
        if (bot) await this.allowances.noteInbound(bot, note);
      }),
    ]);
    await this.lanes.intake.accept(arrivals, outboundMessageSchema, (message) =>
      placementOf(message, this.config.bot(message.bot_id)),
    );
  }
}
