import type { IncomingMessage } from 'node:http';
import { finished, type Readable, Transform } from 'node:stream';
import { Injectable } from '@nestjs/common';
import { isRecord, LIMITS, parseJson, PROXY_LIMITS } from '#contracts';
import { allowSlowBody, Refusal, requestTime } from '#service';
import { FairShares } from '../../limits/fair-shares.js';
import type { ProxyRequest } from '../dialect.js';
import { FormReader } from './form-reader.js';

const RETRY_AFTER_MS = 1000;

type Fields = Record<string, unknown>;

export interface ReadBody {
  /** Empty where the body is not one that Relevo can read. */
  fields: Fields;
  /** Byte for byte what the caller sent. Of an upload, most is still to come. */
  content: Buffer | Readable | undefined;
}

/** Given each chunk, it says whether to stop holding the body and let the rest stream. */
type Watcher = (chunk: Buffer, heldBytes: number) => Promise<boolean>;

function fieldsOf(type: string, content: Buffer): Fields {
  if (/urlencoded/i.test(type)) return Object.fromEntries(new URLSearchParams(content.toString()));
  const json = parseJson(content.toString(), Infinity);
  return json.ok && isRecord(json.value) ? json.value : {};
}

/** A stream of its own, since whoever sends it on may destroy it, and the caller is still to be answered. */
function streamOf(head: Buffer, incoming: IncomingMessage): Readable {
  let bytes = 0;
  const whole = new Transform({
    transform: (chunk: Buffer, _encoding, done) =>
      (bytes += chunk.length) > PROXY_LIMITS.uploadBytes ? done(new Error('too large')) : done(null, chunk),
  }).on('error', () => undefined);
  whole.write(head);
  finished(incoming, (error) => error && whole.destroy(error));
  return incoming.pipe(whole);
}

/** Reads as much of a proxied request as it takes to place the call, and counts that against its tenant's memory. */
@Injectable()
export class Bodies {
  private readonly memory = new FairShares(PROXY_LIMITS.heldBytes, PROXY_LIMITS.heldBytesPerTenant);

  /** An upload streams from its first file that comes after `isEnough` is content with the fields. */
  async read(
    request: ProxyRequest,
    tenantId: string,
    isEnough: (fields: Fields, heldBytes: number) => boolean = () => true,
  ): Promise<ReadBody> {
    const { incoming } = request;
    const { 'content-type': type = '', 'content-length': length } = incoming.headers;
    if (!Number(length) && !incoming.headers['transfer-encoding']) return { fields: {}, content: undefined };
    if (/^application\/(json|x-www-form-urlencoded)\b/i.test(type)) {
      const { head } = await this.hold(request, tenantId, LIMITS.requestBodyBytes);
      return { fields: await requestTime.onBody(tenantId, head, () => fieldsOf(type, head)), content: head };
    }

    if (Number(length) > PROXY_LIMITS.uploadBytes)
      throw new Refusal('too_large', `the upload is over ${PROXY_LIMITS.uploadBytes} bytes`);
    allowSlowBody(incoming, PROXY_LIMITS.waitMs + PROXY_LIMITS.exchangeMs);
    const isSmall = Number(length) <= PROXY_LIMITS.wholeUploadBytes;
    const form = /^multipart\/form-data\b/i.test(type) ? new FormReader(type) : undefined;
    const { head, isWhole } = await this.hold(
      request,
      tenantId,
      PROXY_LIMITS.uploadHeadBytes,
      async (chunk, heldBytes) => {
        await form?.take(chunk);
        return !isSmall && (!form || (form.hasReachedFile && isEnough(form.fields, heldBytes)));
      },
    );
    return { fields: { ...form?.fields }, content: isWhole ? head : streamOf(head, incoming) };
  }

  private async hold(
    { incoming, served }: ProxyRequest,
    tenantId: string,
    bytesMax: number,
    watch?: Watcher,
  ): Promise<{ head: Buffer; isWhole: boolean }> {
    const chunks: Buffer[] = [];
    let bytes = 0;
    let isWhole = true;
    try {
      for await (const chunk of incoming.iterator({ destroyOnReturn: false }) as AsyncIterable<Buffer>) {
        if (bytes + chunk.length > bytesMax) {
          const detail = watch ? 'the upload must name its chat within' : 'the body is over';
          throw new Refusal('too_large', `${detail} ${bytesMax} bytes`);
        }
        if (!this.memory.take(tenantId, chunk.length))
          throw Refusal.tooMany('too many bytes of this tenant are waiting to be sent', RETRY_AFTER_MS);
        bytes += chunk.length;
        chunks.push(chunk);
        isWhole = !(await watch?.(chunk, bytes));
        if (!isWhole) break;
      }
      return { head: Buffer.concat(chunks), isWhole };
    } catch (error) {
      throw error instanceof Refusal ? error : new Refusal('invalid', 'the body was cut short');
    } finally {
      void served.then(() => this.memory.release(tenantId, bytes));
    }
  }
}
