import type { InfrastructureUrls } from '#local-infra';
import type { DiscordBot, SimulatedBot } from '../../apps/simulator/src/index.js';
import { range } from '../../test/support/bots.js';
import { Installation } from '../../test/support/installation.js';
import { until } from '../../test/support/until.js';
import { report } from '../report.js';

const KILLS = 5;
const PATIENCE = { timeoutMs: 60_000 };
const user = 15550001;

const LAYOUT = [
  ['tenant-config', 'router', 'outbound-sender'],
  ...['ingest-telegram', 'ingest-discord'].flatMap((service) => [[service], [service]]),
];

/** From each kill of the replica that receives the bot's events, to the reply to a message written just after. */
async function timeKills(relevo: Installation, bot: SimulatedBot, write: () => unknown) {
  const replicas = relevo.hosting(`ingest-${bot.channel}`);
  const received = () =>
    Promise.all(
      replicas.map((replica) => replica.metric('relevo_events_received_total', `tenant_id="${bot.name}"`)),
    );
  async function exchange() {
    const { sentCount } = bot;
    write();
    await until('the reply has arrived', () => bot.sentCount > sentCount, PATIENCE);
  }

  const timesMs: number[] = [];
  for (const _ of range(KILLS)) {
    const before = await received();
    await exchange();
    const leader = replicas[(await received()).findIndex((count, index) => count > before[index])];
    const killedAtMs = performance.now();
    await leader.kill();
    await exchange();
    timesMs.push(performance.now() - killedAtMs);
    await leader.launch().ready();
  }
  return timesMs;
}

function slowest(timesMs: number[]) {
  const seconds = (ms: number) => (ms / 1000).toFixed(1);
  return `${seconds(Math.max(...timesMs))} s  (${timesMs.map(seconds).join('; ')})`;
}

export async function takeover(urls: InfrastructureUrls) {
  const relevo = await Installation.start(urls, LAYOUT);
  try {
    const telegram = await relevo.addBot('telegram', {
      simulator: { webhook: undefined },
      bot: { mode: 'polling' },
    });
    const discord = await relevo.addBot<DiscordBot>('discord', {
      simulator: { webhookUrl: undefined },
      bot: { gateway: true },
    });
    await until('the Gateway is connected', () => discord.gateway.connectedShards.length);
    const [polling, gateway] = await Promise.all([
      timeKills(relevo, telegram, () => telegram.say({ user, text: 'hi' })),
      timeKills(relevo, discord, () => discord.gateway.write({ user, text: 'hi' })),
    ]);
    report('Polling: leader killed to next reply, slowest', slowest(polling));
    report("Gateway: shard's holder killed to next reply, slowest", slowest(gateway));
  } finally {
    await relevo.stop();
  }
}
