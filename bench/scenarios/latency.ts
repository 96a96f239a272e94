import { setTimeout as sleep } from 'node:timers/promises';
import type { InfrastructureUrls } from '#local-infra';
import { steady } from '../driver.js';
import { cpuByComponent, median, percentile } from '../measure.js';
import { milliseconds, percent, report } from '../report.js';
import { withRelevo } from '../subjects.js';

const SETTLE_MS = 10_000;
const IDLE_MS = 20_000;

export function latency(urls: InfrastructureUrls) {
  return withRelevo(urls, {}, async ({ bots, pids }) => {
    const loaded = await steady(bots, 500, 30);
    report('At 500/s: webhook answered, p99', milliseconds(percentile(loaded.answerMs, 0.99)));
    report('At 500/s: webhook to reply, p99', milliseconds(percentile(loaded.replyMs, 0.99)));
    report('At 500/s: webhook to reply, median', milliseconds(median(loaded.replyMs)));
    report(
      'Idle (10/s): webhook to reply, median',
      milliseconds(median((await steady(bots, 10, 10)).replyMs)),
    );

    await sleep(SETTLE_MS);
    const before = cpuByComponent(pids).subject;
    await sleep(IDLE_MS);
    report('Idle CPU of serve all, of one core', percent((cpuByComponent(pids).subject - before) / IDLE_MS));
  });
}
