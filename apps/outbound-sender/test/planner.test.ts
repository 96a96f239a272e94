import { expect, it, onTestFinished, vi } from 'vitest';
import { Planner } from '../src/sending/planner.js';

it("puts off the Markdown of a tenant whose last was slow, but not its plain text or another's Markdown", () => {
  let nowMs = 0;
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => (nowMs += 300));
  onTestFinished(() => clock.mockRestore());
  const planner = new Planner();
  const bot = { id: 'b', channel: 'telegram', token: '1:t', limits: {} };
  const plan = (tenant_id: string, format?: string) =>
    planner.plan(
      { tenant_id, channel: 'telegram', to: { chat_id: '1' }, content: { text: '*a*', format } },
      bot,
    )?.ok;

  expect(plan('acme', 'markdown')).toBe(true);
  clock.mockImplementation(() => nowMs);
  expect([plan('acme', 'markdown'), plan('acme'), plan('globex', 'markdown')]).toEqual([
    undefined,
    true,
    true,
  ]);
  nowMs = planner.time.restsUntilMs('acme') + 1;
  expect(plan('acme', 'markdown')).toBe(true);
});
