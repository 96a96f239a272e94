import { unescape } from 'node:querystring';
import type { PlatformRequest, PlatformResponse } from '#channels';
import { type Bot, type Channel, LIMITS, parseJson } from '#contracts';
import { CallThread } from './call-thread.js';
import { HttpClient, type HttpFailure, type HttpRequest, type HttpResult } from './http-client.js';

/** Telegram absorbs short rate limits by answering slowly, so a quick timeout would turn them into repeats. */
const TIMEOUT_MS = 60_000;

export type PlatformResult = ({ kind: 'answered' } & PlatformResponse) | HttpFailure;

export interface CallOptions extends Partial<Pick<HttpRequest, 'signal' | 'answerBytesMax'>> {
  nestingDepthMax?: number;
  /** The request's `form`, with its files in hand. */
  form?: FormData;
}

async function multipartOf(
  form: FormData,
  given: Record<string, string>,
): Promise<Pick<HttpRequest, 'headers' | 'body'>> {
  const encoded = new Response(form);
  const headers = { ...given, 'content-type': encoded.headers.get('content-type') ?? '' };
  return { headers, body: Buffer.from(await encoded.arrayBuffer()) };
}

/** Calls the platforms' APIs, at the roots that the operator set. */
export class PlatformClient {
  private readonly http = HttpClient.trusting();
  private thread: CallThread | undefined;

  constructor(private readonly roots: Record<Channel, string>) {}

  /** For a service that makes many calls. Until the thread is ready, or if it fails, they are made here. */
  callFromOwnThread(): void {
    this.thread ??= new CallThread();
  }

  rootOf(bot: Bot): string {
    return (bot.api_root ?? this.roots[bot.channel]).replace(/\/+$/, '');
  }

  async call(
    bot: Bot,
    { method, path, headers, body }: PlatformRequest,
    options: CallOptions = {},
  ): Promise<PlatformResult> {
    const { form, signal, answerBytesMax = LIMITS.answerBytes } = options;
    const url = this.rootOf(bot) + path;
    const request = {
      method,
      url,
      headers,
      body: JSON.stringify(body),
      timeoutMs: TIMEOUT_MS,
      answerBytesMax,
    };
    // A file would have to be copied to the thread, and a signal cannot be.
    const result = await (this.thread?.isReady && !form && !signal
      ? this.thread.send(request)
      : this.http.send({ ...request, ...(form && (await multipartOf(form, headers))), signal }));
    if (result.kind !== 'answered') return result;
    const json = parseJson(result.body.toString(), options.nestingDepthMax);
    const { kind, status } = result;
    return { kind, status, headers: result.headers, body: json.ok ? json.value : undefined };
  }

  /** Nothing if `rest` leads out of that folder of the bot's root. */
  urlBelow(bot: Bot, folder: string, rest: string): string | undefined {
    const base = new URL(this.rootOf(bot) + folder).href;
    const url = URL.parse(base + rest)?.href;
    // A server may decode a path before it resolves it.
    const climbs = /(?:^|[/\\])\.\.(?:[/\\]|$)/.test(unescape(rest.replace(/\?.*/s, '')));
    return url?.startsWith(base) && !climbs ? url : undefined;
  }

  /** Passes a request on as it is. Its path follows the bot's root, and cannot lead anywhere else. */
  forward(bot: Bot, { path, ...request }: Omit<HttpRequest, 'url'> & { path: string }): Promise<HttpResult> {
    const url = this.urlBelow(bot, '/', path.slice(1));
    return url !== undefined
      ? this.http.send({ ...request, url })
      : Promise.resolve({ kind: 'forbidden', detail: "the path leads outside the platform's API" });
  }

  async close(): Promise<void> {
    await Promise.all([this.http.close(), this.thread?.close()]);
  }
}
