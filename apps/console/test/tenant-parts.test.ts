import { describe, expect, it } from 'vitest';
import { textsOf } from '../src/pages/tenants/parts.js';
import { placeOf, readTexts } from '../src/pages/tenants/read-texts.js';
import { redo } from '../src/pages/tenants/redo.js';
import { reviewedTextsOf, storedSecretsIn } from '../src/pages/tenants/secrets.js';

const EMPTY = { routes: '', messages: '', settings: '' };
const KEPT = { keep: true };

describe("a tenant's texts", () => {
  it('read back as the tenant that they were written from, but for what the API keeps', () => {
    const awkward = ['007', 'no', 'null', '1e3', '{{text}}', 'a: b # c', ' x\n\ny \n', '\u202e\t', '', '<<'];
    const edited = {
      languages: ['no'],
      messages: { no: Object.fromEntries(awkward.map((text, index) => [index, { text }])) },
      routes: [{ http: { url: 'https://example.com', secret: KEPT } }, { set_state: { '<<': 1, n: 0.5 } }],
      support: { chat_id: '1200000000000000001' },
    };
    const stored = { id: 'acme', suspended: true, secrets: { stripe: KEPT }, ...edited };
    expect(readTexts(textsOf(stored))).toEqual({ typed: edited, slips: [] });
    expect(textsOf(stored).routes).toContain('secret: { keep: true }');
    expect(storedSecretsIn(stored)).toBe(1);
  });

  it('keep digits that a number would alter', () => {
    const settings = 'vars: { a: 1200000000000000001, b: 007, c: +34600, d: -100, e: .inf }';
    expect(readTexts({ ...EMPTY, settings }).typed).toEqual({
      vars: { a: '1200000000000000001', b: '007', c: '+34600', d: -100, e: '.inf' },
    });
  });

  it("keep a price's zeros where it is text, and not where it is a number", () => {
    const settings = 'vars: { price: 10.00 }\nopenai: { temperature: 1.0 }';
    expect(readTexts({ ...EMPTY, settings }).typed).toEqual({
      vars: { price: '10.00' },
      openai: { temperature: 1 },
    });
  });

  it.each([
    ['routes:\n  - reply:\n      text: {{text}}\n', 'template', 3],
    ['routes:\n  - reply:\n      text: {{text}} it is\n', 'template', 3],
    ['routes:\n\t- reply: x\n', 'tab', 2],
    ['routes:\n  - name: a\n    name: b\n', 'syntax', 3],
    ['routes:\n  - name: "a\n', 'syntax', 2],
    ['routes: []\n---\nroutes: []\n', 'syntax', 2],
    ['routes: *missing\n', 'syntax', 1],
    ['routes: &self [*self]\n', 'syntax', 1],
    ['- reply: x\n', 'shape', 1],
    ['routes: []\nmessages: {}\n', 'misplaced', 2],
  ])('refuse %j', (routes, kind, line) => {
    expect(readTexts({ ...EMPTY, routes }).slips).toMatchObject([{ part: 'routes', kind, line }]);
  });

  it.each([
    [['routes', 1, 'http', 'url'], 'routes', 5],
    [['routes', 1, 'http', 'secret'], 'routes', 4],
    [['routes', 1], 'routes', 3],
    [['messages', 'es'], 'messages', 3],
    [['vars', 'absent'], 'settings', 1],
  ])('place %j in %s at line %i', (path, part, line) => {
    const routes = 'routes:\n  - reply: x\n  - name: b\n    http:\n      url: x\n';
    const messages = 'languages: [en]\nmessages:\n  es: {}';
    expect(placeOf({ ...EMPTY, routes, messages }, path)).toEqual({ part, line });
  });

  it('are reviewed without a secret that was typed, and with what only sounds like one', () => {
    const typed = {
      routes: [{ http: { secret: 'hush', previous_secret: KEPT } }],
      openai: { api_key: 'hush' },
      secrets: { vars: 'hush' },
      vars: { token: 'plain' },
    };
    const shown = Object.values(reviewedTextsOf(typed)).join('');
    expect(shown).not.toContain('hush');
    expect(shown).toMatch(/previous_secret: \{ keep: true \}[^]*token: plain/);
  });

  it("take another editor's change, unless it is to the same lines", () => {
    const base = 'a\nb\nc\nd\ne\nf\n';
    expect(redo(base, base.replace('f', 'F'), `new\n${base}`)).toBe('new\na\nb\nc\nd\ne\nF\n');
    expect(redo(base, base, 'theirs\n')).toBe('theirs\n');
    expect(redo(base, base.replace('c', 'mine'), base.replace('c', 'theirs'))).toBeUndefined();
  });

  it('keep an edit on its own route, though others have the same lines', () => {
    const route = (name, attempts = 8, delay = 500) =>
      `- name: ${name}\n  concurrency: 64\n  retry:\n    attempts: ${attempts}\n    initial_delay_ms: ${delay}\n    max_delay_ms: 9\n`;
    const [base, mine] = [route('a') + route('b'), route('a', 8, 1) + route('b')];
    expect(redo(base, mine, route('a', 3) + route('b'))).toBeUndefined();
    expect(redo(base, mine, route('new') + base)).toBe(route('new') + mine);
  });
});
