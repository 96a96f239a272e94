import type { Bot, Configuration, Path } from '#contracts';

/** Something on a platform that only one bot can be. */
interface Claim {
  noun: string;
  id: string;
  path: Path;
}

export interface Clash {
  noun: string;
  /** From the configuration's root. */
  path: Path;
  holder: Bot;
}

function claimsOf(bot: Bot): Claim[] {
  switch (bot.channel) {
    case 'telegram':
      // A token begins with the bot's id, which outlives the token.
      return [{ noun: 'Telegram bot', id: bot.token.split(':')[0] ?? '', path: ['token'] }];
    case 'discord':
      return [{ noun: 'Discord application', id: bot.application_id, path: ['application_id'] }];
    case 'whatsapp':
      return bot.numbers.map(({ phone_number_id }, index) => ({
        noun: 'phone number',
        id: phone_number_id,
        path: ['numbers', index, 'phone_number_id'],
      }));
  }
}

/** A platform may read an id as a number, to which leading zeros are nothing. */
function keyOf({ noun, id }: Claim): string {
  return `${noun} ${id.replace(/^0+/, '')}`;
}

/** Whether two descriptions are of one bot on its platform. */
export function sharesClaim(one: Bot, other: Bot): boolean {
  const keys = new Set(claimsOf(one).map(keyOf));
  return claimsOf(other).some((claim) => keys.has(keyOf(claim)));
}

/** Only those that the edit brings about, so that a configuration which holds one already stays editable. */
export function clashesBetween(current: Configuration, next: Configuration): Clash[] {
  const held = new Set(
    current.bots.flatMap((bot) => claimsOf(bot).map((claim) => `${bot.id} ${keyOf(claim)}`)),
  );
  const claims = next.bots.flatMap((bot, index) =>
    claimsOf(bot).map((claim) => ({ claim, bot, index, isNew: !held.has(`${bot.id} ${keyOf(claim)}`) })),
  );
  const holders = new Map(claims.filter(({ isNew }) => !isNew).map(({ claim, bot }) => [keyOf(claim), bot]));
  return claims
    .filter(({ isNew }) => isNew)
    .flatMap(({ claim, bot, index }) => {
      const holder = holders.get(keyOf(claim));
      if (holder) return [{ noun: claim.noun, path: ['bots', index, ...claim.path], holder }];
      holders.set(keyOf(claim), bot);
      return [];
    });
}
