import { setTimeout as sleep } from 'node:timers/promises';
import type { Api, ApiClient } from '#sdk';
import { packageFile } from '#settings';
import { metricsRegistry } from '#telemetry';
import { unlessMissing } from '../api/unless-missing.js';
import { applyFile } from '../apply/apply-file.js';
import { readInput } from '../input/read-input.js';
import type { LocalPlayground } from '../playground/local-playground.js';
import { handlerDocument, PLAYGROUND_TENANT, PLAYGROUND_TENANT_DOCUMENT } from '../playground/tenant.js';
import { DemoChat } from './demo-chat.js';
import { showSubscription, showTicket } from './demo-scenes.js';
import { simulateBots, type SimulatedBots, type Stage } from './simulated-bots.js';

export const DEMO_TENANT = 'demo';

export const DEMO_FILE = packageFile('examples/demo.yaml');

const IN_FORCE_TRIES_MAX = 200;

/** The services run in this process. Trying a webhook instead would log a refusal each time it came too early. */
async function untilInForce(version: number): Promise<void> {
  for (let tries = 0; tries < IN_FORCE_TRIES_MAX; tries += 1) {
    const gauge = await metricsRegistry.getSingleMetric('relevo_config_version')?.get();
    if (gauge?.values.some(({ value }) => value >= version)) return;
    await sleep(50);
  }
}

/** The scenes need routes that the tenant may have lost, if it has been made someone's own. */
async function namesOfRoutes(api: ApiClient): Promise<unknown[]> {
  const { routes } = await api.tenants.get(DEMO_TENANT);
  return routes.map(({ name }) => name);
}

async function hasTenant(api: ApiClient, id: string): Promise<boolean> {
  return (await api.tenants.get(id).catch(unlessMissing)) !== undefined;
}

/**
 * Gives the demo's tenant and the playground's a simulated bot on each platform, and returns the demo's. A tenant
 * that exists is left as it is, since it may have been made someone's own.
 */
export async function setUpDemo(
  api: ApiClient,
  stage: Stage,
  playground: LocalPlayground,
): Promise<SimulatedBots['bots']> {
  const ofDemo = simulateBots(stage, DEMO_TENANT, '10001');
  const ofPlayground = simulateBots(stage, PLAYGROUND_TENANT, '15555550199');
  if (!(await hasTenant(api, DEMO_TENANT))) await applyFile(api, await readInput(DEMO_FILE));
  const body = {
    handlers: [handlerDocument(playground.handler)],
    tenants: (await hasTenant(api, PLAYGROUND_TENANT)) ? [] : [PLAYGROUND_TENANT_DOCUMENT],
    bots: [...ofDemo.documents, ...ofPlayground.documents],
  };
  const applied = await api.configuration.apply(body as Api.ConfigurationApplyBody);
  // Discord does not retry, so wait until ingest knows the new key.
  await untilInForce(applied.version);
  playground.admit(PLAYGROUND_TENANT, ofPlayground.bots);
  playground.admit(DEMO_TENANT, ofDemo.bots);
  return ofDemo.bots;
}

/** Plays the demo and returns its lines. */
export async function runDemo(api: ApiClient, bots: SimulatedBots['bots']): Promise<string[]> {
  const [telegram, , whatsapp] = bots;
  const routes = await namesOfRoutes(api);
  const [greetings, ...scenes] = await Promise.all([
    Promise.all(bots.map((bot) => new DemoChat(bot, '15555550100').say('/start'))),
    routes.includes('subscribe')
      ? showSubscription(api, DEMO_TENANT, new DemoChat(telegram, '15555550101'))
      : [],
    routes.includes('human') ? showTicket(api, DEMO_TENANT, new DemoChat(whatsapp, 'US.15555550102')) : [],
  ]);
  return ['A simulated user wrote on each platform:', ...greetings, ...scenes.flat()];
}
