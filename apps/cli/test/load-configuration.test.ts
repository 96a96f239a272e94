import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { loadConfiguration } from '../src/apply/load-configuration.js';

const TOKEN = '123:Hunter2-hunter2';
const environment = {
  TOKEN,
  EMPTY: '',
  COUNT: '12',
  OFF: 'false',
  KEY: 'a'.repeat(64),
  ODD: 'a: b # c\n${TOKEN} $&',
};

const load = (text) => loadConfiguration({ name: 'f', text }, environment);
const withRoute = (route) => `tenants:\n- id: a\n  routes:\n  - ${route}\n`;
const withReply = (text) => withRoute(`reply:\n      text: ${text}`);
const withBot = (keys) => `bots:\n- { id: b, channel: Telegram, tenant: a, mode: polling,\n    ${keys} }\n`;

function errorsOf(text) {
  try {
    load(text);
    return [];
  } catch (error) {
    if (error.constructor !== Error) throw error;
    return error.message.split('\n').slice(1);
  }
}

describe('values', () => {
  it.each(['007', '1.50', 'true', 'no', '1e3', '0x1F', '2026-12-25', '12345678901234567890'])(
    'keeps %s as typed',
    (typed) => {
      expect(load(withReply(typed)).configuration.tenants[0].routes[0].reply.text).toBe(typed);
    },
  );

  it.each([
    ['${ODD}', environment.ODD],
    ['"${COUNT}${COUNT} left"', '1212 left'],
    ['${MISSING:-a, b}', 'a, b'],
    ['${EMPTY:-none}', 'none'],
    ['$${TOKEN}', '${TOKEN}'],
    ['costs ${{state.price}} or $5', 'costs ${{state.price}} or $5'],
    ['hi # ${MISSING}', 'hi'],
    ['"null"', 'null'],
  ])('reads %s', (typed, expected) => {
    expect(load(withReply(typed)).configuration.tenants[0].routes[0].reply.text).toBe(expected);
  });

  it('sends numbers and booleans only where the schema wants them', () => {
    const { document } = load(`bots:
      - { id: \${COUNT}, channel: discord, tenant: 007, application_id: 1100000000000000001, gateway: \${OFF},
          limits: { per_second: \${COUNT} }, retry: { max_delay_ms: 60_000 }, api_root: \${ROOT:-},
          token: \${TOKEN}, public_key: \${KEY}, guilds: { 1200000000000000001: a, 1200000000000000002: b } }`);
    expect(document.bots[0]).toMatchObject({
      id: '12',
      tenant: '007',
      application_id: '1100000000000000001',
      gateway: false,
      limits: { per_second: 12 },
      retry: { max_delay_ms: 60_000 },
      guilds: { '1200000000000000001': 'a', '1200000000000000002': 'b' },
    });
  });

  it('keeps every digit of an id in JSON indented with tabs', () => {
    const bot = '"id":"d","channel":"discord","tenant":"a","token":"t","public_key":"${KEY}"';
    const { configuration } = load(
      `{\n\t"bots": [\n\t\t{${bot},"application_id":1100000000000000001}\n\t]\n}`,
    );
    expect(configuration.bots[0].application_id).toBe('1100000000000000001');
  });

  it('warns about a variable without braces', () => {
    expect(load(withReply('$GREETING')).warnings).toMatchObject([
      { message: expect.stringContaining('needs braces') },
    ]);
  });
});

describe('structure', () => {
  it('merges anchors, own keys first, and fills only what is used', () => {
    const { configuration } = load(`
      x-unused: \${MISSING}
      x-one: &one { channel: telegram, tenant: one, mode: polling, token: "1:a" }
      x-two: &two { tenant: two, group_conversations: shared }
      bots: [{ token: "2:b", <<: [*one, *two], id: b }]`);
    expect(configuration.bots).toMatchObject([
      { tenant: 'one', token: '2:b', group_conversations: 'shared' },
    ]);
  });

  it('joins several documents', () => {
    const text = '---\ntenants: [{ id: a }]\n---\n---\ntenants:\n---\ntenants:\n- id: b\n  routes:\n...\n';
    expect(load(text).configuration.tenants.map(({ id }) => id)).toEqual(['a', 'b']);
  });

  it('refuses aliases that multiply', () => {
    const levels = Array.from(
      { length: 30 },
      (_, level) => `x-${level + 1}: &a${level + 1} [*a${level}, *a${level}]`,
    );
    expect(errorsOf(['x-0: &a0 word', ...levels, 'tenants: *a30'].join('\n'))).toEqual([
      expect.stringContaining('larger than 4 MiB'),
    ]);
  });

  it('refuses deep nesting', () => {
    expect(errorsOf('['.repeat(1_000_000))).toEqual([expect.stringContaining('nests deeper than 64 levels')]);
  });
});

describe('errors', () => {
  it.each([
    ['', 'f:1:1: the file is empty'],
    ['# later\n---\n', 'f:1:1: the file is empty'],
    ['- id: a', 'f:1:1: a configuration starts with'],
    ['```yaml\ntenants:\n```', 'f:1:1: this is a Markdown code fence'],
    ['tenants:\n\t- id: a', 'f:2:1: YAML is indented with spaces'],
    ['tenants:\n\u00a0\u00a0- id: a', 'f:2:1: this line has a no-break space'],
    ['{\n  // later\n  "tenants": []\n}', 'f:2:3: comments start with #'],
    ['tenants:\n- id: a\n  id: b', 'f:3:3: tenants[0].id: this key is written twice'],
    ['tenants: [{ id: a }]\n---\ntenants: [{ id: a }]', 'f:3:13: tenants[1].id: "a" is listed twice'],
    ['tenants:\n- id: a\n  languages: en\n  messages:\n    es_MX: {}', 'f:5:5: tenants[0].messages.es-mx:'],
    ['x-r: &r [{ reply: { txt: a } }]\ntenants: [{ id: a, routes: *r }, { id: b, routes: *r }]', 'f:1:21: '],
    ['tenants: &a [*a]', 'f:1:14: tenants[0]: this alias follows no anchor'],
    [
      withReply('{{text}}'),
      'f:5:14: tenants[0].routes[0].reply.text: text with {{…}} in it must be in quotes',
    ],
    [withReply('{{text}} again'), 'f:5:22: text with {{…}} in it must be in quotes'],
    [withReply('"open\n- id: b'), 'f:5:13: this quote is not closed'],
    [withReply('Note: this'), 'f:5:13: a value that holds ": " must be in quotes'],
    [withReply('*bold*'), 'text that starts with * must be in quotes'],
    [withReply('!help me'), 'text that starts with ! must be in quotes'],
    [withReply('[ok]'), 'must be text, in quotes'],
    [withReply('${MISSING-a}'), 'a variable is written ${NAME} or ${NAME:-default}'],
    [withReply('${constructor}'), 'constructor is not set'],
    [withRoute('reply: { text: Hello, world }'), 'quotes around text with a comma'],
    [withRoute('reply: { text: ${MISSING:-a, b} }'), 'put the value with ${…} in quotes'],
    [
      withRoute('when:\n      text: #tag\n    reply: { text: a }'),
      'f:5:7: tenants[0].routes[0].when.text: is empty',
    ],
    [withBot('token: ${EMPTY}'), 'f:3:12: bots[0].token: the environment variable EMPTY is empty'],
    [withBot('api_root: '), 'f:2:3: bots[0].token: is required'],
  ])('places the one mistake in %j', (text, expected) => {
    expect(errorsOf(text)).toEqual([expect.stringContaining(expected)]);
  });

  it("lists them all, in the file's order", () => {
    const text =
      withBot('token: ${MISSING}, limit: 1') +
      withRoute('{ when: { channel: slack }, reply: { message: hi } }');
    expect(errorsOf(text)).toEqual([
      'f:3:12: bots[0].token: the environment variable MISSING is not set',
      'f:3:24: bots[0].limit: unknown key "limit"; did you mean "limits"?',
      'f:7:15: tenants[0].routes[0].when.channel[0]: "slack" is not one of telegram, discord, whatsapp',
      'f:7:42: tenants[0].routes[0].reply.message: no message "hi" in the fallback language "en"',
    ]);
  });

  it.each([
    withBot(`token:${TOKEN}`),
    withBot(`token: "${TOKEN} x"`),
    withBot(`token: "${TOKEN}" ${TOKEN}`),
    withBot('token: "1:a", group_conversations: ${TOKEN}'),
    withBot(`token: "${TOKEN}", group_conversations: "${TOKEN}"`),
    ...['*', '!', '|', '"', '@', ']'].map((start) => `bots:\n- token: ${start}${TOKEN}\n`),
  ])('keeps the secret out of the errors for %j', (text) => {
    expect(errorsOf(text)).not.toEqual([]);
    expect(errorsOf(text).join()).not.toMatch(/hunter2/i);
  });

  it('never crashes on a damaged file', () => {
    const sample = `x-a: &a { text: hi }\n${withRoute('reply: { <<: *a }')}---\n${withBot('token: ${TOKEN}')}`;
    const edit = fc.tuple(
      fc.nat(sample.length),
      fc.nat(3),
      fc.constantFrom('', ...'{}[]:,-?&*!|>\'"#%$\n\t '.split('')),
    );
    const isExplained = fc.property(fc.array(edit, { maxLength: 4 }), (edits) => {
      const text = edits.reduce(
        (rest, [at, cut, added]) => rest.slice(0, at) + added + rest.slice(at + cut),
        sample,
      );
      for (const line of errorsOf(text)) expect(line).toMatch(/^f:\d+:\d+: \S/);
    });
    fc.assert(isExplained, { seed: 1, numRuns: 500 });
  });
});

it('lists a pattern that does not compile with the other mistakes', () => {
  expect(errorsOf(withRoute('{ when: { text: "(?=a)" }, concurrency: 0, reply: { text: a } }'))).toEqual([
    expect.stringContaining('when.text: is not an RE2 pattern'),
    expect.stringContaining('concurrency: must be'),
  ]);
});
