import { Injectable } from '@nestjs/common';
import { Broker } from '#broker';
import { messageOf, Pump, Routine, within } from '#concurrency';
import { createLog, OutageLog } from '#telemetry';
import { LiveConfig } from '#tenancy';
import { AuthorsRepository } from '../templates/authors.repository.js';
import { TemplateAccounts } from '../templates/template-accounts.js';
import { Custodians } from './custodians.js';
import { ErasuresRepository, type LeasedErasure } from './erasures.repository.js';
import { PastVersions } from './past-versions.js';
import { nextRound, type ServiceProgress } from './progress.js';
import { TenantRemoval } from './tenant-removal.js';

const ERASURES_AT_ONCE = 4;

/** How long an erasure works before it saves how far it has come. */
const TURN_MS = 1000;

/** Between rounds, for work in flight to land and be acknowledged to the broker; and after a failure. */
const REST_MS = 1000;

/** How soon an erasure that another replica left is noticed. */
const IDLE_REST_MS = 5000;

const COUNT_TIMEOUT_MS = 3000;
const EXCHANGES = ['relevo.events', 'relevo.outbound', 'relevo.dead'] as const;

const log = createLog('privacy');

/** Carries recorded erasures through. Every step is safe to repeat, so any replica takes up where another stopped. */
@Injectable()
export class Eraser extends Routine {
  protected readonly pump = new Pump(() => this.work(), new OutageLog(log, 'erasing'), REST_MS);

  constructor(
    private readonly erasures: ErasuresRepository,
    private readonly custodians: Custodians,
    private readonly removal: TenantRemoval,
    private readonly pastVersions: PastVersions,
    private readonly authors: AuthorsRepository,
    private readonly accounts: TemplateAccounts,
    private readonly config: LiveConfig,
    private readonly broker: Broker,
  ) {
    super();
  }

  wake(): void {
    this.pump.wake();
  }

  private async work(): Promise<number> {
    const due = await this.erasures.claim(ERASURES_AT_ONCE);
    await Promise.all(due.map((erasure) => this.turn(erasure)));
    return Math.min(IDLE_REST_MS, await this.erasures.nextDueInMs());
  }

  private async turn(erasure: LeasedErasure): Promise<void> {
    const { id, kind, tenant_id, progress } = erasure;
    progress.waiting_for = [];
    try {
      await this.prepare(erasure);
      const untilMs = performance.now() + TURN_MS;
      await Promise.all(progress.services.map((service) => this.advance(erasure, service, untilMs)));
    } catch (error) {
      progress.waiting_for.push(messageOf(error));
    }
    if (progress.services.some(({ reported }) => !reported))
      return this.erasures.save(erasure, progress.waiting_for.length > 0 ? REST_MS : 0);

    const next = nextRound(kind, progress);
    if (next) return this.erasures.save({ ...erasure, progress: next }, REST_MS);
    await this.erasures.complete(erasure);
    return log.info('erasure completed', { tenant_id, erasure_id: id, kind });
  }

  private async prepare(erasure: LeasedErasure): Promise<void> {
    const { tenant_id, person, progress } = erasure;
    const isFirst = progress.round === 1 && !progress.isRoundBegun;
    if (!person && (isFirst || this.config.tenant(tenant_id)))
      await this.removal.remove(progress.actor, tenant_id);
    if (progress.isRoundBegun) return;
    if (!isFirst) await this.requireDrained();
    if (person) {
      // In every round, since what was in flight may have begun a conversation.
      erasure.person = await this.custodians.identify(person);
      await this.erasures.keepPerson(erasure);
    } else {
      progress.found += await this.pastVersions.forget(tenant_id);
      await this.authors.disown(tenant_id, this.accounts.ofOthersThan(tenant_id));
    }
    progress.isRoundBegun = true;
  }

  /** A queue cannot be searched, so what it holds must arrive first. */
  private async requireDrained(): Promise<void> {
    for (const exchange of EXCHANGES) {
      if ((await within(COUNT_TIMEOUT_MS, 'RabbitMQ', this.broker.census.waitingIn(exchange))) > 0)
        throw new Error(`${exchange} has messages that no service has taken yet`);
    }
  }

  private async advance(erasure: LeasedErasure, service: ServiceProgress, untilMs: number): Promise<void> {
    const { tenant_id, person, progress } = erasure;
    try {
      while (!service.reported && performance.now() < untilMs) {
        const step = {
          task: 'erase',
          tenant_id,
          person: person ?? undefined,
          cursor: service.cursor,
        } as const;
        const { erased, in_passage, cursor } = await this.custodians.take(
          service.name,
          step,
          service.failures,
        );
        Object.assign(service, { cursor, reported: !cursor, erased: service.erased + erased, failures: 0 });
        progress.found += erased;
        progress.metPassage ||= in_passage > 0;
      }
    } catch (error) {
      service.failures += 1;
      progress.waiting_for.push(messageOf(error));
    }
  }
}
