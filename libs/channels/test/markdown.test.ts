import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { escapeMarkdown, toPlainText } from '../src/index.js';
import { parseMarkdown } from '../src/markdown/parse.js';
import { harness } from './support.js';

const [telegram, discord, whatsApp] = ['telegram', 'discord', 'whatsapp'].map((channel) => harness(channel));
const bodyOn = (subject, text) =>
  subject.bodies({ chat_id: '42', account_id: '101' }, { text, format: 'markdown' })[0];
const URL = 'https://a.example/';

// prettier-ignore
it.each([
  // Markdown; Telegram's text and entities; Discord; WhatsApp
  ['**a** _b_ ~~c~~ `d`', ['a b c d', 'bold a', 'italic b', 'strikethrough c', 'code d'], '**a** *b* ~~c~~ `d`', '*a* _b_ ~c~ `d`'],
  ['😀 **a\r\nb**', ['😀 a\nb', 'bold a\nb'], '😀 **a**\n**b**', '😀 *a*\n*b*'],
  ['**a**_b_', ['ab', 'bold a', 'italic b'], '**a**\u200b*b*', 'ab'],
  ['# A **b**\nc', ['A b\n\nc', 'bold A b'], '**A b**\n\nc', '*A b*\n\nc'],
  ['- a\n  - b\n\n3. c\n3. d', ['• a\n    • b\n\n3. c\n4. d'], '• a\n    • b\n\n3\\. c\n4\\. d', '• a\n    • b\n\n3. c\n4. d'],
  ['> a\n> > b\n\nc', ['a\n\nb\n\nc', 'blockquote a\n\nb'], '> a\n> \n> b\n\nc', '> a\n> \n> b\n\nc'],
  ['```js\na * b\n```', ['a * b', 'pre a * b js'], '```js\na * b\n```', '```a * b```'],
  ['~~~\na```b\n~~~', ['a```b', 'pre a```b'], '```\na`\u200b`\u200b`b\n```', '```a`\u200b`\u200b`b```'],
  ['``a`b``', ['a`b', 'code a`b'], '``a`b``', '```a`b```'],
  ['a\n\n---', ['a\n\n———'], 'a\n\n———', 'a\n\n———'],
  [`[a](${URL})`, ['a', `text_link a ${URL}`], `[a](${URL})`, `a (${URL})`],
  [`![a](${URL})`, ['a', `text_link a ${URL}`], `[a](${URL})`, `a (${URL})`],
  ['[Error]: timeout', ['[Error]: timeout'], '\\[Error\\]: timeout', '[Error]: timeout'],
  [`${URL}?a[]=1|2`, [`${URL}?a[]=1|2`], `${URL}?a%5b%5d=1%7c2`, `${URL}?a[]=1|2`],
  [`<${URL}(a)>`, [`${URL}(a)`, `text_link ${URL}(a) ${URL}%28a%29`], `<${URL}%28a%29>`, `${URL}(a)`],
  [`${URL}a_b_c`, [`${URL}a_b_c`], `${URL}a_b_c`, `${URL}a_b_c`],
  ['[a](mailto:b@c.example) <d@e.example>', ['a (b@c.example) d@e.example'], 'a (b@c.example) d@e.example', 'a (b@c.example) d@e.example'],
  ['[a](javascript:b) [c](/d) [e](tg://user?id=7)', ['a c e'], 'a c e', 'a c e'],
  ['<b>**a**</b>', ['<b>a</b>', 'bold a'], '\\<b>**a**\\</b>', '<b>*a*</b>'],
  ['\\# ~a~ ||b|| :c: <@1>', ['# ~a~ ||b|| :c: <@1>'], '\\# \\~a\\~ \\|\\|b\\|\\| \\:c: \\<@1>', '# ~a~ ||b|| :c: <@1>'],
])('shows %j', (source, onTelegram, onDiscord, onWhatsApp) => {
  const { text, entities = [] } = bodyOn(telegram, source);
  const described = entities.map(({ type, offset, length, url, language }) =>
    [type, text.slice(offset, offset + length), url ?? language ?? []].flat().join(' '),
  );
  expect([text, ...described]).toEqual(onTelegram);
  expect(bodyOn(discord, source).content).toBe(onDiscord);
  expect(bodyOn(whatsApp, source).text.body).toBe(onWhatsApp);
});

describe('escapeMarkdown', () => {
  const unit = fc.constantFrom(...'!#&()*+-.1:;<=>[\\]_`~a \t\n'.split(''), '    ', '&amp;', '```', URL);

  it('keeps any text as it is', () => {
    const property = fc.property(fc.string({ unit, size: 'medium' }), (text) => {
      expect(parseMarkdown(escapeMarkdown(`a${text}z`))).toEqual({ text: `a${text}z`, spans: [] });
    });
    fc.assert(property, { seed: 6, numRuns: 300 });
  });

  it("leaves the template's own style around it", () => {
    const property = fc.property(fc.string({ unit, minLength: 1 }), (text) => {
      expect(parseMarkdown(`a **${escapeMarkdown(text)}** z`)).toEqual({
        text: `a ${text} z`,
        spans: [{ kind: 'bold', start: 2, end: 2 + text.length }],
      });
    });
    fc.assert(property, { seed: 6, numRuns: 300 });
  });

  it('holds inside code and in a link', () => {
    const value = escapeMarkdown('A-17`');
    expect(parseMarkdown(`\`${value}\` [a](${URL}${value})`)).toMatchObject({
      text: 'A-17` a',
      spans: [{ kind: 'code' }, { url: `${URL}A-17%60` }],
    });
  });

  it('is not too costly to parse for the longest message that a user can send', () => {
    for (const text of ['*'.repeat(4096), `${'\n'.repeat(4095)}a`])
      expect(parseMarkdown(escapeMarkdown(text)).text).toBe(text);
  });
});

it.each([
  [50, '@ab', 50],
  [51, '\uff20ab', 0],
])('mutes %i names in a Telegram group within one message', (count, shown, entities) => {
  const bodies = telegram.bodies({ chat_id: '-5' }, { text: '@ab '.repeat(count) });
  expect(bodies.map((body) => [body.text, body.entities?.length ?? 0])).toEqual([
    [`${shown} `.repeat(count), entities],
  ]);
});

it('leaves the names in a code block alone, however many', () => {
  const listing = '@Override\n'.repeat(60).trim();
  const [{ text }] = telegram.bodies({ chat_id: '-5' }, { text: `~~~\n${listing}\n~~~`, format: 'markdown' });
  expect(text).toBe(listing);
});

it('keeps the address of each link in plain text', () => {
  expect(toPlainText(`**[Pay](${URL}1)** or [ask](${URL}2), <${URL}>`)).toBe(
    `Pay (${URL}1) or ask (${URL}2), ${URL}`,
  );
});

describe('hostile Markdown', () => {
  it.each([
    ['nested markers', `${'*'.repeat(32_767)}a${'*'.repeat(32_767)}`],
    ['nested quotes', `${'>'.repeat(65_535)}a`],
    ['nested lists', `${'- '.repeat(1000)}a`],
    [
      'lists nested by indent',
      Array.from({ length: 100 }, (_, n) => `${'\t'.repeat(n * 4)}${'- '.repeat(8)}a`).join('\n'),
    ],
    ['nested images', `${'!['.repeat(1000)}a${'](b)'.repeat(1000)}`],
    ['a deep tree', `${'*a '.repeat(200)}b${' a*'.repeat(200)}`],
    ['brackets around a long text', `${'['.repeat(500)}${'a '.repeat(30_000)}${']'.repeat(500)}`],
    ['many items', '- a\n'.repeat(16_000)],
    ['many escapes', '\\*'.repeat(32_000)],
  ])('takes %s literally', (_, source) => {
    expect(parseMarkdown(source)).toEqual({ text: source, spans: [] });
    expect(bodyOn(discord, source).content.length).toBeLessThanOrEqual(2000);
  });

  it('does not multiply an address by its references', () => {
    const { text } = parseMarkdown(`${'[a]\n\n'.repeat(500)}[a]: ${URL}${'b'.repeat(30_000)}`);
    expect(text.length).toBeLessThan(70_000);
  });

  it('still formats a long document, and parses it once', () => {
    const source =
      `## Title\n\n${'Some words. '.repeat(30)}**Bold** and [a link](${URL}).\n\n- a\n- b\n\n`.repeat(120);
    expect(parseMarkdown(source).spans).toHaveLength(360);
    expect(parseMarkdown(source)).toBe(parseMarkdown(source));
  });
});
