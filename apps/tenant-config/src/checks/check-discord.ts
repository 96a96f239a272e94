import {
  diagnoseApplication,
  diagnoseGuilds,
  diagnoseIdentifyBudget,
  findings,
  getApplication,
  getGatewayInfo,
  GUILDS_PER_PAGE,
  listGuilds,
  type Membership,
} from '#channels';
import type { DiscordBot, Finding } from '#contracts';
import { COMMAND_REGISTRATION } from '../discord/command-registration.js';
import { CHORE_WAIT_MS, type Examination } from './examination.js';

const GUILDS_MAX = 2000;

async function checkGuilds({ bot, ask }: Examination<DiscordBot>): Promise<Finding[]> {
  const guilds: Membership[] = [];
  while (guilds.length < GUILDS_MAX) {
    const page = await ask(listGuilds(bot, guilds.at(-1)?.guildId));
    if (!page.ok) return diagnoseGuilds(bot, page);
    guilds.push(...page.value);
    if (page.value.length < GUILDS_PER_PAGE) return diagnoseGuilds(bot, { ok: true, value: guilds });
  }
  return [
    findings.warning(
      'guilds',
      `not checked: the bot is in ${GUILDS_MAX} or more`,
      'Check those that matter in Discord',
    ),
  ];
}

async function checkCommands({ bot, chores }: Examination<DiscordBot>): Promise<Finding> {
  if (!bot.commands) return findings.ok('commands', 'are not declared, so Relevo leaves them alone');
  const state = await chores.refresh({ kind: COMMAND_REGISTRATION, botId: bot.id }, 'now', CHORE_WAIT_MS);
  if (state?.trouble) {
    const fix =
      'Mend what Discord names. A guild must have the bot, invited with the applications.commands scope';
    return findings.problem('commands', `are not registered: ${state.trouble.detail}`, fix);
  }
  // With many guilds, reading them all again takes longer than a check waits.
  return state?.ranAt
    ? findings.ok('commands', 'are registered')
    : findings.warning('commands', 'are still being registered', 'Check again later');
}

export async function checkDiscord(examination: Examination<DiscordBot>): Promise<Finding[]> {
  const { bot, ask, publicUrl } = examination;
  const application = await ask(getApplication(bot));
  const ofApplication = diagnoseApplication(bot, application, publicUrl);
  // Every further call would be refused too, and count against the invalid-request budget.
  if (!application.ok || application.value.id !== bot.application_id) return ofApplication;
  return [
    ...ofApplication,
    ...(await checkGuilds(examination)),
    await checkCommands(examination),
    ...(bot.gateway ? [diagnoseIdentifyBudget(bot, await ask(getGatewayInfo(bot)))] : []),
  ];
}
