import { expect, it, onTestFinished } from 'vitest';
import { Simulator } from '../../simulator/src/index.js';
import { RUNNING_INSTANCE_FILE } from '../src/running-instance.js';
import { runCli } from './support/run-cli.js';
import { scratchDirectory } from './support/scratch.js';
import { startStubApi } from './support/stub-api.js';

const MENU = [
  [{ text: 'Site', url: 'https://example.test/' }],
  [
    { text: 'Tea', callback_data: 'tea' },
    { text: 'Coffee', callback_data: 'coffee' },
  ],
];

/** The simulator, with a Telegram bot behind it that sends what `repliesTo` returns for each update. */
async function startDemo(repliesTo) {
  const simulator = await Simulator.start({ controlToken: 'control' });
  onTestFinished(() => simulator.stop());
  const bot = simulator.telegram.addBot({ name: 'demo-telegram', limits: { perChatPerSecond: 100 } });
  const discord = simulator.discord.addBot({ name: 'demo-discord' });

  async function answer(update) {
    const chat_id = (update.message ?? update.callback_query).from.id;
    for (const reply of await repliesTo(update, simulator)) {
      await fetch(`${simulator.roots.telegram}/bot${bot.token}/sendMessage`, {
        method: 'POST',
        headers: { 'content-type': 'application/json' },
        body: JSON.stringify({ chat_id, ...reply }),
      });
    }
  }
  const webhooks = await startStubApi(({ path, body }) => {
    if (path === '/discord') return [404];
    void answer(body);
    return [200];
  });
  bot.webhookUrl = `${webhooks.url}/telegram`;
  discord.webhookUrl = `${webhooks.url}/discord`;

  const instance = {
    version: 1,
    url: webhooks.url,
    admin_token: 'admin',
    simulator: { url: simulator.url, control_token: 'control' },
  };
  const cwd = scratchDirectory({ [RUNNING_INSTANCE_FILE]: JSON.stringify(instance) });
  return { simulator, chat: (args, input) => runCli(['chat', ...args], { cwd, input }) };
}

it('shows every reply, and presses a button by its number', async () => {
  const { chat } = await startDemo(({ message, callback_query }) =>
    message
      ? [
          { text: `${message.text} from ${message.from.id}\nin ${message.from.language_code}\u001b[2J` },
          { text: 'Choose', reply_markup: { inline_keyboard: MENU } },
        ]
      : [{ text: `One ${callback_query.data}` }],
  );
  const run = await chat(['--user', '42', '--language', 'es'], '\uFEFFhola\r\n\r\n#2');
  expect(run).toMatchObject({ code: 0, stderr: '' });
  expect(run.stdout.split('\n')).toEqual([
    'you> hola',
    'bot> hola from 42',
    '     in es\\u001b[2J',
    'bot> Choose',
    '     [Site: https://example.test/]',
    '     [#1 Tea] [#2 Coffee]',
    'you> [#2 Coffee]',
    'bot> One coffee',
    '',
  ]);
});

it("does not take an earlier chat's reply for an answer, and says where to look", async () => {
  const { chat } = await startDemo(({ message }) => (message.text === 'hi' ? [{ text: 'hello' }] : []));
  expect((await chat([], 'hi\n')).stdout).toBe('you> hi\nbot> hello\n');
  expect(await chat(['--wait', '1'], 'anyone?\n')).toEqual({
    code: 1,
    stdout: 'you> anyone?\n',
    stderr: expect.stringContaining('relevo dlq list'),
  });
});

it.each([
  ['--channel Discord', 1, 'Relevo did not accept that'],
  ['--channel slack', 2, '"slack" is not one of telegram, discord, whatsapp'],
  ['--bot demo-telegrm', 2, 'did you mean "demo-telegram"?'],
  ['--bot demo-telegram --channel discord', 2, 'cannot be used with'],
  ['--user ana', 1, 'is a whole number'],
])('explains what is wrong with %s', async (line, code, complaint) => {
  const { chat } = await startDemo(() => []);
  expect(await chat(line.split(' '), 'hi\n')).toMatchObject({
    code,
    stderr: expect.stringContaining(complaint),
  });
});

it('says so when nothing runs, whether it stopped midway, stopped earlier or never started', async () => {
  const { chat } = await startDemo((_, simulator) => simulator.stop().then(() => []));
  for (const run of [await chat([], 'hi\nagain\n'), await chat([], 'hi\n'), await runCli(['chat'])]) {
    expect(run).toMatchObject({ code: 1, stderr: expect.stringContaining('"relevo up" is not running') });
  }
});
