import { once } from 'node:events';
import { setImmediate as nextTurn } from 'node:timers/promises';
import {
  CloseCodes,
  DefaultWebSocketManagerOptions,
  type FetchingStrategyOptions,
  type SessionInfo,
  WebSocketShard,
  type WebSocketShardDestroyOptions,
  WebSocketShardDestroyRecovery,
  WebSocketShardEvents,
} from '@discordjs/ws';
import type { WebSocket } from 'ws';
import { type Dispatch, endingOf, type GatewayEnding } from '#channels';
import { messageOf } from '#concurrency';
import type { Session } from './shard-state.js';

const GREETING_TIMEOUT_MS = 10_000;
const GOODBYE_TIMEOUT_MS = 1000;

export interface ConnectionPlan {
  url: string;
  token: string;
  intents: number;
  shardId: number;
  shardCount: number;
  /** Where a resume begins, and what heartbeats acknowledge. Without one, the connection identifies. */
  resumePoint(): Session | undefined;
  /** Asked at the last moment. */
  mayIdentify(): Promise<boolean>;
  onReady(ready: unknown): void;
  onDispatch(dispatch: Dispatch): void;
}

function optionsOf({ url, token, intents, shardCount }: ConnectionPlan): FetchingStrategyOptions {
  return {
    ...DefaultWebSocketManagerOptions,
    handshakeTimeout: GREETING_TIMEOUT_MS,
    helloTimeout: GREETING_TIMEOUT_MS,
    token,
    intents,
    shardCount,
    // A shard reads nothing else of it.
    gatewayInformation: { url } as FetchingStrategyOptions['gatewayInformation'],
  };
}

function sessionInfoOf(plan: ConnectionPlan): SessionInfo | null {
  const { url: resumeURL, shardId, shardCount } = plan;
  const session = plan.resumePoint();
  return session
    ? { sessionId: session.id, sequence: session.sequence, resumeURL, shardId, shardCount }
    : null;
}

/**
 * One socket, from its greeting to its end. The library speaks the protocol but is not left to recover: it would
 * count an event before it is stored, give up the session after a network error, and reconnect without a lease.
 */
export class Connection extends WebSocketShard {
  private readonly ended = new AbortController();

  constructor(private readonly plan: ConnectionPlan) {
    super(
      {
        options: optionsOf(plan),
        retrieveSessionInfo: () => sessionInfoOf(plan),
        updateSessionInfo: () => undefined,
        waitForIdentify: () => this.awaitLeaveToIdentify(),
      },
      plan.shardId,
    );
    this.on(WebSocketShardEvents.Closed, (code) => this.end(endingOf(code)));
    this.on(WebSocketShardEvents.SocketError, (error) =>
      this.end({ next: 'resume', detail: messageOf(error) }),
    );
    // Each of these repeats a close code.
    this.on(WebSocketShardEvents.Error, () => undefined);
    // READY's own dispatch can be emitted after those that follow it.
    this.on(WebSocketShardEvents.Ready, (ready) => plan.onReady(ready));
    this.on(WebSocketShardEvents.Dispatch, ({ t: name, s: sequence, d: data }) => {
      if (!this.ended.signal.aborted) plan.onDispatch({ name, sequence, data });
    });
    this.catchUnreadableFrames();
  }

  /** Resolves once the socket is closed. The session stays open to a resume, unless `endsSession` says otherwise. */
  async run(endsSession: () => boolean): Promise<GatewayEnding> {
    const ended = once(this.ended.signal, 'abort');
    this.connect().catch(() => undefined);
    await ended;
    // The socket is made a few promises after `connect`.
    await nextTurn();
    await this.close(endsSession() ? CloseCodes.Normal : CloseCodes.Resuming);
    return this.ended.signal.reason as GatewayEnding;
  }

  /** The first ending counts. */
  end(ending: GatewayEnding): void {
    this.ended.abort(ending);
  }

  /** The library's every recovery starts here. It names no code only when Discord has refused the session. */
  override destroy({ code, recover, reason }: WebSocketShardDestroyOptions = {}): Promise<void> {
    const isRefused = code === undefined && recover === WebSocketShardDestroyRecovery.Reconnect;
    this.end({ next: isRefused ? 'identify' : 'resume', detail: reason ?? 'the connection failed' });
    return Promise.resolve();
  }

  /** Nothing awaits the library's reader, so a frame that it cannot read would end the process. */
  private catchUnreadableFrames(): void {
    const read = this['onMessage'] as (...frame: unknown[]) => Promise<void>;
    this['onMessage'] = (...frame: unknown[]): Promise<void> =>
      read.apply(this, frame).catch((error: unknown) => {
        this.end({ next: 'resume', detail: `a frame could not be read: ${messageOf(error)}` });
      });
  }

  private async awaitLeaveToIdentify(): Promise<void> {
    if ((await this.plan.mayIdentify().catch(() => false)) && !this.ended.signal.aborted) return;
    this.end({ next: 'resume', detail: 'the turn to identify has passed' });
    // After a rejection the library would identify all the same.
    await new Promise(() => undefined);
  }

  /** The library waits 30 s for a silent peer, and abandons a socket that is still opening, errors and all. */
  private async close(code: CloseCodes): Promise<void> {
    const socket = this['connection'] as WebSocket | null;
    socket?.on('error', () => undefined);
    const impatience = setTimeout(() => socket?.terminate(), GOODBYE_TIMEOUT_MS);
    await super.destroy({ code });
    clearTimeout(impatience);
    socket?.terminate();
  }
}
