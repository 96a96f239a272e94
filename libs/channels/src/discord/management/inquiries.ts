import type { DiscordBot } from '#contracts';
import type { PlatformRequest } from '../../adapter.js';
import { readDelayMs } from '../../shared/delays.js';
import { isSuccess } from '../../shared/failures.js';
import { readFields, readHeader, readId, readString } from '../../shared/fields.js';
import { denialKindOf, deny, type Inquiry, readCount, saidIfRead } from '../../shared/inquiry.js';
import { type GatewayInfo, gatewayInfoSchema } from '../gateway/gateway-info.js';
import { discordRequest } from '../request.js';
import { type CommandPayload, GLOBAL_SCOPE } from './commands.js';

export const GUILDS_PER_PAGE = 200;

/** The type of the command that launches an Activity. Discord makes it, and refuses a list that leaves it out. */
const ENTRY_POINT = 4;

export interface Application {
  id: string;
  publicKey: string;
  interactionsUrl: string | undefined;
  flags: number;
}

export interface Membership {
  guildId: string;
  /** The bot's, before any channel overrides them. */
  permissions: bigint;
}

function inquiry<Value>(
  request: PlatformRequest,
  readBody: (body: unknown) => Value | undefined,
): Inquiry<Value> {
  return {
    request,
    read({ status, headers, body }) {
      if (isSuccess(status)) return saidIfRead(readBody(body), status);
      const { code, message, errors, retry_after } = readFields(body);
      const kind = denialKindOf(status, typeof message === 'string');
      return {
        ...deny(kind, status, readId(code) && `code ${readId(code)}`, message, JSON.stringify(errors)),
        retryAfterMs: readDelayMs(retry_after) ?? readDelayMs(readHeader(headers, 'retry-after')),
      };
    },
  };
}

export function getApplication(bot: DiscordBot): Inquiry<Application> {
  return inquiry(discordRequest(bot, 'GET', '/applications/@me'), (body) => {
    const { id, verify_key, interactions_endpoint_url, flags } = readFields(body);
    if (typeof id !== 'string' || typeof verify_key !== 'string') return undefined;
    const interactionsUrl = readString(interactions_endpoint_url) || undefined;
    return { id, publicKey: verify_key, interactionsUrl, flags: readCount(flags) ?? 0 };
  });
}

/** One page of the bot's guilds, in the order of their ids. */
export function listGuilds(bot: DiscordBot, afterId?: string): Inquiry<Membership[]> {
  const path = `/users/@me/guilds?limit=${GUILDS_PER_PAGE}${afterId ? `&after=${afterId}` : ''}`;
  const digits = (value: unknown): string => /^\d{1,40}$/.exec(readId(value) ?? '')?.[0] ?? '0';
  return inquiry(discordRequest(bot, 'GET', path), (body) =>
    Array.isArray(body)
      ? body
          .map(readFields)
          .map(({ id, permissions }) => ({ guildId: digits(id), permissions: BigInt(digits(permissions)) }))
      : undefined,
  );
}

export function getGatewayInfo(bot: DiscordBot): Inquiry<GatewayInfo> {
  return inquiry(
    discordRequest(bot, 'GET', '/gateway/bot'),
    (body) => gatewayInfoSchema.safeParse(body).data,
  );
}

function commandsPath({ application_id }: DiscordBot, scope: string): string {
  return `/applications/${application_id}${scope === GLOBAL_SCOPE ? '' : `/guilds/${scope}`}/commands`;
}

/** Replaces every command of the scope. */
export function putCommands(bot: DiscordBot, scope: string, commands: unknown[]): Inquiry<true> {
  return inquiry(discordRequest(bot, 'PUT', commandsPath(bot, scope), commands), () => true);
}

function isEntryPoint(command: unknown): boolean {
  return readFields(command).type === ENTRY_POINT;
}

/** One at most, in the form that `putCommands` takes. */
export function listEntryPoints(bot: DiscordBot): Inquiry<unknown[]> {
  return inquiry(
    discordRequest(bot, 'GET', `${commandsPath(bot, GLOBAL_SCOPE)}?with_localizations=true`),
    (body) => (Array.isArray(body) ? body.filter(isEntryPoint) : undefined),
  );
}

/** Whether the scope has commands of exactly these names, beside any entry point. */
export function hasCommands(bot: DiscordBot, scope: string, commands: CommandPayload[]): Inquiry<boolean> {
  const namesOf = (list: unknown[]): string =>
    JSON.stringify(list.map((command) => readString(readFields(command).name) ?? '').sort());
  return inquiry(discordRequest(bot, 'GET', commandsPath(bot, scope)), (body) =>
    Array.isArray(body)
      ? namesOf(body.filter((command) => !isEntryPoint(command))) === namesOf(commands)
      : undefined,
  );
}
