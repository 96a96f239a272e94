import { Injectable } from '@nestjs/common';
import type { Bot } from '#contracts';
import { ConfigurationService } from '../configuration/configuration.service.js';
import type { ItemChange } from '../configuration/difference.js';
import { sharesClaim } from '../tenancy/claims.js';

const WARNING =
  "this is another Telegram bot's token, and the former bot's webhook still leads here with a secret that is accepted, " +
  'so its updates would pass for this one\'s. Change "webhook_secret", or call deleteWebhook with the former token';

/** An update does not name its bot, so only the secret tells the two apart. */
function keepsFormerWebhook({ kind, before, after }: ItemChange): boolean {
  const [was, is] = kind === 'bot' ? ([before, after] as (Bot | undefined)[]) : [];
  if (was?.channel !== 'telegram' || is?.channel !== 'telegram') return false;
  if (was.mode !== 'webhook' || sharesClaim(was, is)) return false;
  return [is.webhook_secret, is.previous_webhook_secret].includes(was.webhook_secret);
}

@Injectable()
export class SwappedTokens {
  constructor(configuration: ConfigurationService) {
    configuration.guard((_next, changes) =>
      Promise.resolve(
        changes.filter(keepsFormerWebhook).map(({ kind, id }) => ({ kind, id, message: WARNING })),
      ),
    );
  }
}
