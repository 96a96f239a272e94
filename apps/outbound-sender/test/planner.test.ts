import { expect, it, onTestFinished, vi } from 'vitest';
import { Planner } from '../src/sending/planner.js';

const bot = { id: 'b', channel: 'telegram', token: '1:t', limits: {} };

function messageOf(tenant_id: string, content: object = { format: 'markdown' }) {
  return { tenant_id, channel: 'telegram', to: { chat_id: '-1' }, content: { text: '*a*', ...content } };
}

/** Acme's last text took a second. */
async function afterSlowText(work: (planner: Planner) => unknown) {
  let nowMs = 0;
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => (nowMs += 1000));
  onTestFinished(() => clock.mockRestore());
  const planner = new Planner();
  await work(planner);
  clock.mockImplementation(() => nowMs);
  return planner;
}

it("puts off the Markdown of a tenant whose last was slow, but not its plain text or another's Markdown", async () => {
  const planner = await afterSlowText((slow) => slow.plan(messageOf('acme'), bot));
  const messages = [messageOf('acme'), messageOf('acme', {}), messageOf('globex')];
  expect(await Promise.all(messages.map(async (message) => planner.plan(message, bot)))).toMatchObject([
    { waitMs: expect.any(Number) },
    { ok: true },
    { ok: true },
  ]);
});

it('meanwhile sketches all of a message but its text', async () => {
  const planner = await afterSlowText((slow) => slow.sketch(messageOf('acme'), bot));
  expect(planner.sketch(messageOf('acme'), bot).errands[0].request.body.text).toBe('…');
  expect(
    planner.sketch(messageOf('acme', { format: 'markdown', buttons: [[{ label: ' ', value: 'a' }]] }), bot)
      .ok,
  ).toBe(false);
});

it('stops reading the texts of a batch, however ordinary each is', () => {
  let nowMs = 0;
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => (nowMs += 0.5));
  onTestFinished(() => clock.mockRestore());
  const planner = new Planner();
  const slowBot = {
    ...bot,
    get token() {
      return ((nowMs += 3), bot.token);
    },
  };
  const texts = Array.from(
    { length: 100 },
    () => planner.sketch(messageOf('acme'), slowBot).errands[0].request.body.text,
  );
  expect([texts[0], texts.includes('…')]).toEqual(['a', true]);
});
