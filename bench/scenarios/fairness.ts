import { setTimeout as sleep } from 'node:timers/promises';
import type { InfrastructureUrls } from '#local-infra';
import { range } from '../../test/support/bots.js';
import { type DrivenBot, IN_FLIGHT, steady } from '../driver.js';
import { report, spread, whole } from '../report.js';
import { withRelevo } from '../subjects.js';

const HANDLER_MS = 200;
const WARM_UP_SECONDS = 5;

/** Enough to leave 20,000 waiting after all that the handler gets through meanwhile. */
const FLOOD = 40_000;

async function pile(bot: DrivenBot, count: number) {
  let sent = 0;
  await Promise.all(
    range(IN_FLIGHT).map(async () => {
      while (sent < count) await bot.say({ user: `${1 + (sent++ % 2000)}`, text: 'flood' }).accepted;
    }),
  );
}

/** A quiet tenant beside one with a long backlog on a slow handler and one whose handler hangs. */
export function fairness(urls: InfrastructureUrls) {
  return withRelevo(urls, { tenants: 1 }, async ({ installation, addBots, bots: quiet }) => {
    const slow = await installation.handler(() => sleep(HANDLER_MS, { replies: [{ text: 'done' }] }), {
      keepCalls: false,
    });
    const hanging = await installation.handler(() => new Promise(() => undefined));
    const [flooding] = await addBots(1, [{ http: slow.action }]);
    const [stuck] = await addBots(1, [{ http: hanging.action }]);
    await pile(stuck, 2000);

    const reportQuiet = (what: string, { replyMs }: { replyMs: number[] }) => {
      report(what, `${spread(replyMs)}; ${whole(FLOOD - flooding.sentCount)} waiting at the end`);
    };
    const [during] = await Promise.all([steady(quiet, 10, 10), pile(flooding, FLOOD)]);
    reportQuiet('Webhook to reply, 10/s, while the flood arrives', during);
    await steady(quiet, 10, WARM_UP_SECONDS);
    reportQuiet('Webhook to reply, 10/s, while it waits', await steady(quiet, 10, 30));
    reportQuiet('Webhook to reply, 50/s, while it waits', await steady(quiet, 50, 15));
  });
}
