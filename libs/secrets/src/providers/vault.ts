import { readFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { Agent, request } from 'undici';
import { z } from 'zod';
import { codeOf, messageOf } from '#concurrency';
import { MIB, parseJson } from '#contracts';
import { ProviderError } from '../errors.js';
import type { MasterKey, PlainKey, WrappedKey } from './master-key.js';

const ANSWER_BYTES_MAX = MIB;
const DETAIL_LENGTH_MAX = 300;

/** How Vault says that a key of this name did not make a ciphertext, or no longer opens it. */
const WRONG_KEY = /authentication failed|key not found|too new|too old|invalid (ciphertext|key version)/i;

/** Node's codes for a certificate that is expired, for another host, or from an unknown authority. */
const UNTRUSTED = /CERT|UNABLE_TO_VERIFY_LEAF_SIGNATURE/;

const answerSchema = z.object({
  errors: z.array(z.string()).default([]),
  data: z
    .object({
      batch_results: z.array(
        z.object({
          ciphertext: z.string().optional(),
          plaintext: z.string().optional(),
          error: z.string().optional(),
        }),
      ),
    })
    .nullish(),
});

export interface VaultAccess {
  address: string;
  token?: string;
  /** Read for every call, since an agent replaces it. It wins over `token`. */
  tokenFile?: string;
  namespace?: string;
  caFile?: string;
  timeoutMs: number;
}

interface Outcome {
  status: number;
  /** One for each input, or none. */
  values: string[] | undefined;
  complaint: string;
}

function readAuthority(file: string): Buffer {
  try {
    return readFileSync(file);
  } catch (error) {
    throw new Error(`VAULT_CACERT cannot be read: ${messageOf(error)}`, { cause: error });
  }
}

/** A key of Vault's transit engine. */
export class VaultKey implements MasterKey {
  readonly name: string;
  readonly batchMax = 250;
  private readonly mount: string;
  private readonly key: string;
  private readonly agent: Agent;

  /** `path` is the key's name, after its mount and a slash unless that is `transit`. */
  constructor(
    readonly setting: string,
    path: string,
    private readonly access: VaultAccess,
  ) {
    const slash = path.lastIndexOf('/');
    this.mount = slash < 0 ? 'transit' : path.slice(0, slash);
    this.key = path.slice(slash + 1);
    this.name = `vault:${this.mount}/${this.key}`;
    const ca = access.caFile && readAuthority(access.caFile);
    this.agent = new Agent({ connect: { ca, timeout: access.timeoutMs }, maxResponseSize: ANSWER_BYTES_MAX });
  }

  mayBe(wrappedBy: string): boolean {
    return wrappedBy.startsWith(`${this.name}:`);
  }

  async wrap(keys: PlainKey[]): Promise<WrappedKey[]> {
    const inputs = keys.map(({ bytes }) => ({ plaintext: bytes.toString('base64') }));
    const { values, ...failure } = await this.call('encrypt', inputs);
    if (!values) throw this.refusal('encrypt', failure);
    return keys.map(({ id }, index) => {
      const wrapped = values[index] ?? '';
      return { id, wrapped_by: `${this.name}:${wrapped.split(':')[1]}`, wrapped };
    });
  }

  async unwrap(keys: WrappedKey[]): Promise<PlainKey[] | undefined> {
    const inputs = keys.map(({ wrapped }) => ({ ciphertext: wrapped }));
    const { values, ...failure } = await this.call('decrypt', inputs);
    if (values)
      return keys.map(({ id }, index) => ({ id, bytes: Buffer.from(values[index] ?? '', 'base64') }));
    if (WRONG_KEY.test(failure.complaint)) return undefined;
    throw this.refusal('decrypt', failure);
  }

  close(): Promise<void> {
    return this.agent.destroy();
  }

  private async call(verb: 'encrypt' | 'decrypt', batch_input: object[]): Promise<Outcome> {
    const { status, text } = await this.post(`${this.mount}/${verb}/${this.key}`, { batch_input });
    const json = parseJson(text);
    const answer = json.ok ? answerSchema.safeParse(json.value).data : undefined;
    const results = answer?.data?.batch_results ?? [];
    const values = results.flatMap(
      (result) => (verb === 'encrypt' ? result.ciphertext : result.plaintext) || [],
    );
    const complaints = new Set([...(answer?.errors ?? []), ...results.flatMap(({ error }) => error || [])]);
    return {
      status,
      values: status === 200 && values.length === batch_input.length ? values : undefined,
      complaint: [...complaints].join('; ').replace(/\s+/g, ' ').trim().slice(0, DETAIL_LENGTH_MAX),
    };
  }

  private async post(path: string, content: object): Promise<{ status: number; text: string }> {
    const { address, namespace, timeoutMs } = this.access;
    const headers = {
      'content-type': 'application/json',
      'x-vault-request': 'true',
      'x-vault-token': await this.token(),
      'x-vault-namespace': namespace,
    };
    try {
      const { statusCode, body } = await request(`${address.replace(/\/+$/, '')}/v1/${path}`, {
        method: 'POST',
        headers,
        body: JSON.stringify(content),
        dispatcher: this.agent,
        signal: AbortSignal.timeout(timeoutMs),
      });
      return { status: statusCode, text: await body.text() };
    } catch (error) {
      const trouble = UNTRUSTED.test(codeOf(error))
        ? 'has a certificate that is not trusted. Check that it is current, names the host in VAULT_ADDR, and comes from the authority in VAULT_CACERT'
        : 'is not answering. Check VAULT_ADDR';
      throw new ProviderError(`Vault, which holds ${this.name}, ${trouble}`, messageOf(error));
    }
  }

  /** There may be none, when an agent in front of Vault adds its own. */
  private async token(): Promise<string | undefined> {
    const { token, tokenFile } = this.access;
    if (!tokenFile) return token;
    try {
      return (await readFile(tokenFile, 'utf8')).trim();
    } catch (error) {
      throw new ProviderError(`VAULT_TOKEN_FILE cannot be read (${codeOf(error)})`, messageOf(error));
    }
  }

  private refusal(verb: string, { status, complaint }: Omit<Outcome, 'values'>): ProviderError {
    const advice: Record<number, string> = {
      307: 'Point VAULT_ADDR at the active node, or let standbys forward requests',
      403: `The key must exist, and the token (VAULT_TOKEN or VAULT_TOKEN_FILE) must be live, and have "update" on ${this.mount}/${verb}/${this.key}`,
      404: `Check the mount in ${this.setting}, and VAULT_NAMESPACE`,
      412: 'This node has not caught up with the active one yet',
      429: 'A rate limit quota is used up',
      503: 'It may be sealed or overloaded',
    };
    const refused = `Vault answered ${status} when asked to ${verb} with ${this.name}`;
    return new ProviderError(
      `${refused}. ${advice[status] ?? `Check VAULT_ADDR and ${this.setting}`}`,
      complaint,
    );
  }
}
