import { Injectable, type OnApplicationShutdown } from '@nestjs/common';
import { Broker } from '#broker';
import type { QueueAction, Tenant } from '#contracts';
import { MediaLinks } from '#media';
import { SpanKind } from '#telemetry';
import { LiveConfig } from '#tenancy';
import { Typing } from '../../answering/typing.js';
import type { Action, ActionContext, ActionResult } from '../action.js';
import { answerTime } from '../answer-time.js';
import { handlerEventOf } from '../handler-event.js';
import { redacted } from '../redaction.js';
import { timeLeftMs } from '../time-left.js';
import { QueueKeeper } from './queue-keeper.js';
import { queueFor, queuesOf, type WorkerQueue } from './queues.js';
import { readCall } from './read-call.js';
import { Switchboard } from './switchboard.js';

const DEFAULT_TIMEOUT_MS = 60_000;

interface Connected {
  switchboard: Switchboard;
  keeper: QueueKeeper;
}

/**
 * Gives the event to workers through RabbitMQ, and holds its lane until one answers. The lane has the event all the
 * while, so whatever is lost on the way is only tried again.
 */
@Injectable()
export class QueueWorkerAction implements Action<'queue'>, OnApplicationShutdown {
  readonly key = 'queue';
  private queues = new Map<string, WorkerQueue>();
  /** Made with the first queue, so that an installation without any pays nothing. */
  private connected: Connected | undefined;

  constructor(
    private readonly broker: Broker,
    private readonly config: LiveConfig,
    private readonly media: MediaLinks,
    private readonly typing: Typing,
  ) {
    config.onChange(() => this.follow());
    this.follow();
  }

  gateFor(options: QueueAction, tenant: Tenant): WorkerQueue {
    return queueFor(options, tenant, this.config.sharedQueues);
  }

  gateNamed(name: string): WorkerQueue | undefined {
    return this.queues.get(name);
  }

  async run(options: QueueAction, context: ActionContext): Promise<ActionResult> {
    const { event, tenant } = context;
    const { address, isShared, timeoutMs: sharedMs } = this.gateFor(options, tenant);
    const { switchboard, keeper } = this.connect();
    const obstacle = await keeper.obstacleAt(address);
    if (obstacle) return { setback: obstacle };

    const body = JSON.stringify(await handlerEventOf(context, this.media));
    const span = context.span.child({
      name: 'call worker',
      kind: SpanKind.CLIENT,
      attributes: {
        'messaging.system': 'rabbitmq',
        'messaging.destination.name': address,
        'messaging.message.id': event.id,
      },
    });
    const allowedMs = sharedMs ?? options.timeout_ms ?? DEFAULT_TIMEOUT_MS;
    const timeoutMs = timeLeftMs(context, allowedMs);
    // Whoever takes it has at least the other half.
    const takeWithinMs = Math.ceil(timeoutMs / 2);
    const call = { address, eventId: event.id, body, traceparent: span.traceparent, takeWithinMs, timeoutMs };
    const calling = switchboard.call(call);
    const end = await (options.typing === false ? calling : this.typing.during(event, calling));
    const read = (): ActionResult => redacted(readCall(call, end, isShared), tenant);
    const result = await answerTime.onBody(tenant.id, end.message?.content, read);
    span.end('setback' in result ? result.setback.reason : undefined);
    return result;
  }

  async onApplicationShutdown(): Promise<void> {
    this.connected?.keeper.stop();
    await this.connected?.switchboard.close();
  }

  private follow(): void {
    const tenants = [...this.config.tenantIds].flatMap((id) => this.config.tenant(id) ?? []);
    const queues = queuesOf(tenants, this.config.sharedQueues);
    this.queues = new Map(queues.map((queue) => [queue.name, queue]));
    if (queues.length > 0 || this.connected) this.connect().keeper.keep(queues.map(({ address }) => address));
  }

  private connect(): Connected {
    if (!this.connected) {
      const switchboard = new Switchboard(this.broker, () => this.connected?.keeper.declareAgain());
      this.connected = { switchboard, keeper: new QueueKeeper(switchboard) };
    }
    return this.connected;
  }
}
