import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { parse, stringify } from 'yaml';
import type { DiscordBot } from '../../apps/simulator/src/index.js';
import { ask } from '../support/exchanges.js';
import { useInstallation } from '../support/fixture.js';
import type { Installation } from '../support/installation.js';
import { reservePort } from '../support/ports.js';
import { runTool, startTool } from '../support/tools.js';
import { until } from '../support/until.js';

const ROOT = join(import.meta.dirname, '../..');
const ALERTS = join(ROOT, 'deploy/prometheus/alerts.yml');
const ALERT_TESTS = join(ROOT, 'deploy/prometheus/alerts.test.yml');
const read = (path: string) => readFileSync(join(ROOT, path), 'utf8');

const rules = parse(readFileSync(ALERTS, 'utf8')).groups.flatMap((group) => group.rules);
const dashboard = JSON.parse(read('deploy/helm/relevo/files/dashboard.json'));
const targets = dashboard.panels.flatMap(({ title, targets = [] }) =>
  targets.map((target) => ({ title, ...target })),
);

const metricsIn = (text: string) => [...new Set(text.match(/\b(relevo|process)_\w+/g))];

describe('the alerts', () => {
  it('each fire in promtool', async () => {
    const cases = parse(readFileSync(ALERT_TESTS, 'utf8')).tests.flatMap((test) => test.alert_rule_test);
    const fired = cases.filter(({ exp_alerts }) => exp_alerts.length > 0).map(({ alertname }) => alertname);
    expect(fired).toEqual(rules.map(({ alert }) => alert));
    expect(await runTool('promtool', ['test', 'rules', ALERT_TESTS])).toContain('SUCCESS');
  });

  it('each link to their entry in the runbook', () => {
    const entries = [...read('docs/runbook.md').matchAll(/^## (\w+)$/gm)].map(([, name]) =>
      name.toLowerCase(),
    );
    expect(rules.map(({ annotations }) => annotations.runbook_url)).toEqual(
      entries.map((name) => `docs/runbook.md#${name}`),
    );
  });
});

/**
 * A reply, a dead letter, a resend, a suspended bot, a spent quota, a forged webhook, an update that no bot takes
 * and an event in a spool.
 */
async function causeEverything(relevo: Installation) {
  const user = 15550001;
  const [working, revoked, spooled] = [
    await relevo.addBot('telegram'),
    await relevo.addBot('telegram', { tenant: { limits: { outbound: { per_month: 1 } } } }),
    await relevo.addBot('discord'),
  ];
  await relevo.addBot('whatsapp', { bot: { numbers: [{ phone_number_id: '1', access_token: 'unknown' }] } });
  await relevo.addBot('telegram', { bot: { mode: 'polling', token: '7654321:unknown' } });
  const absent = await relevo.addBot('telegram', { routes: [{ drop_in: {} }] });
  await absent.say({ user, text: 'anyone?' }).accepted;
  const { gateway } = await relevo.addBot<DiscordBot>('discord', { bot: { gateway: true } });
  working.inject({
    fault: { kind: 'refusal', status: 400, body: { ok: false, description: 'Bad Request' } },
  });
  await relevo.send(working, { chat_id: user, text: 'dies' });
  await relevo.deadLetters(working);
  working.inject({ fault: { kind: 'drop' } });
  await ask(working, { user, text: 'hi' });
  revoked.revokeToken();
  await relevo.send(revoked, { chat_id: user, text: 'waits' });
  await fetch(`${relevo.urlOf('ingest-telegram')}/webhooks/telegram/${working.name}`, {
    method: 'POST',
    body: '{}',
  });

  const [discord] = relevo.hosting('ingest-discord');
  await discord.stop();
  discord.env.AMQP_URL = `amqp://127.0.0.1:${await reservePort()}`;
  await discord.launch().ready({ without: ['rabbitmq'] });
  await spooled.say({ user, text: '/hi' }).accepted;
  await until('the Gateway is back', () => gateway.connectedShards.length);
  gateway.invalidateSessions();
  return { working, revoked, spooled, absent };
}

describe('Prometheus', () => {
  const context = useInstallation([
    ['ingest-discord'],
    ['ingest-telegram', 'router', 'outbound-sender', 'tenant-config', 'dlq-inspector'],
  ]);
  const directory = mkdtempSync(join(tmpdir(), 'relevo-prometheus-'));
  let [prometheus, url, bots] = [];

  async function api(path: string, query?: Record<string, string>) {
    prometheus.assertRunning();
    const response = await fetch(`${url}/api/v1/${path}?${new URLSearchParams(query)}`).catch(
      () => undefined,
    );
    return response?.ok ? (await response.json()).data : undefined;
  }

  const seriesOf = async (query: string) => (await api('query', { query }))?.result ?? [];
  const asGrafanaSends = (expr: string, tenant = '.*') =>
    expr.replaceAll('$tenant', tenant).replaceAll('$__rate_interval', '1m');

  beforeAll(async () => {
    const { relevo } = context;
    const static_configs = [
      { targets: relevo.processes.map(({ metricsPort }) => `127.0.0.1:${metricsPort}`) },
    ];
    const configuration = {
      global: { scrape_interval: '1s', evaluation_interval: '1s' },
      rule_files: [ALERTS],
      scrape_configs: [{ job_name: 'relevo', static_configs }],
    };
    writeFileSync(join(directory, 'prometheus.yml'), stringify(configuration));
    const address = `127.0.0.1:${await reservePort()}`;
    url = `http://${address}`;
    prometheus = await startTool('prometheus', [`--web.listen-address=${address}`], { cwd: directory });
    bots = await causeEverything(relevo);
  });

  afterAll(async () => {
    await prometheus?.stop();
    rmSync(directory, { recursive: true });
  });

  it.each(metricsIn(JSON.stringify([rules.map(({ expr }) => expr), dashboard])))(
    'scrapes %s',
    async (metric) => {
      await expect.poll(() => seriesOf(metric), { interval: 200 }).not.toEqual([]);
    },
  );

  it.each(targets)(
    'answers the panel "$title", with the labels of its legend $legendFormat',
    async ({ expr, legendFormat }) => {
      const [{ metric }] = await until('it has a series', async () => {
        const series = await seriesOf(asGrafanaSends(expr));
        return series.length > 0 && series;
      });
      expect(Object.keys(metric)).toEqual(expect.arrayContaining(legendFormat.match(/(?<=\{\{)\w+/g) ?? []));
    },
  );

  it("keeps each panel above the installation's own to the chosen tenant", async () => {
    const own = dashboard.panels.slice(
      0,
      dashboard.panels.findIndex(({ title }) => title.startsWith('Installation')),
    );
    for (const { expr } of own.flatMap(({ targets = [] }) => targets))
      expect([expr, await seriesOf(asGrafanaSends(expr, 'nobody'))]).toEqual([expr, []]);
  });

  it('shows the true figures, and starts the alerts that they call for', async () => {
    const valueOf = async (query: string) => Number((await seriesOf(query))[0]?.value[1]);
    await expect
      .poll(() => valueOf(`relevo_outbox_parcels{stage="ingest-discord", tenant_id="${bots.spooled.name}"}`))
      .toBe(1);
    await expect.poll(() => valueOf(`relevo_backlog_jobs{tenant_id="${bots.revoked.name}"}`)).toBe(1);
    await expect
      .poll(() => valueOf(`relevo_reply_delay_seconds_count{tenant_id="${bots.working.name}"}`))
      .toBe(1);

    const pending = async () =>
      (await api('alerts')).alerts.map(({ labels }) => `${labels.alertname} ${labels.tenant_id}`);
    await expect
      .poll(pending)
      .toEqual(
        expect.arrayContaining([
          `RelevoBotSuspended ${bots.revoked.name}`,
          `RelevoQuotaExhausted ${bots.revoked.name}`,
          `RelevoDeadLetters ${bots.working.name}`,
          `RelevoUpdatesNotTaken ${bots.absent.name}`,
        ]),
      );
  });

  it('counts what waits in the broker when no router is left to take it', async () => {
    const { relevo } = context;
    await relevo.hosting('router')[0].kill();
    const [discord] = relevo.hosting('ingest-discord');
    await discord.stop();
    discord.env.AMQP_URL = relevo.urls.amqp;
    discord.launch();
    await expect
      .poll(() => seriesOf('relevo_queue_messages{exchange="relevo.events"} == 1'), { interval: 200 })
      .toHaveLength(1);
  });

  it('has each of its metrics in the manual', async () => {
    const manual = metricsIn(read('docs/observability.md'));
    const names = (await api('label/__name__/values')).filter((name) => name.startsWith('relevo_'));
    expect(manual).toEqual(
      expect.arrayContaining(names.map((name) => name.replace(/_(bucket|sum|count)$/, ''))),
    );
  });
});
