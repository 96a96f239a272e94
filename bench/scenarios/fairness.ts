import { setTimeout as sleep } from 'node:timers/promises';
import type { InfrastructureUrls } from '#local-infra';
import { range } from '../../test/support/bots.js';
import { type DrivenBot, IN_FLIGHT, steady } from '../driver.js';
import { percentile } from '../measure.js';
import { milliseconds, report, whole } from '../report.js';
import { withRelevo } from '../subjects.js';

const WAITING = 20_000;
const HANDLER_MS = 200;
const SECONDS = 20;

/** What the handler gets through while the flood arrives and the quiet tenant is timed. */
const HANDLED_MEANWHILE = 12_000;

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

    const [during] = await Promise.all([steady(quiet, 50, 5), pile(flooding, WAITING + HANDLED_MEANWHILE)]);
    const after = await steady(quiet, 50, SECONDS);
    report(
      "The flooding tenant's backlog at the end",
      whole(WAITING + HANDLED_MEANWHILE - flooding.sentCount),
    );
    report('Quiet tenant, webhook to reply, p99', milliseconds(percentile(after.replyMs, 0.99)));
    report('  while the flood was still arriving', milliseconds(percentile(during.replyMs, 0.99)));
  });
}
