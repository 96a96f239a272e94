/** What a reader sees of a message: each UTF-16 unit with the styles on it. Written apart from the renderer. */
export type Seen = [unit: string, styles: string][];

type Rule = [pattern: RegExp, read: (match: RegExpExecArray, styles: string[]) => Seen];

export function styled(text: string, styles: string[]): Seen {
  const key = styles.toSorted().join(' ');
  return text.split('').map((unit) => [unit, key]);
}

function reader(rulesOf: (read: (text: string, styles: string[]) => Seen) => Rule[]) {
  const read = (text: string, styles: string[] = []): Seen => {
    const seen: Seen = [];
    for (let index = 0; index < text.length;) {
      const matches = rules.flatMap(([pattern, readMatch]) => {
        pattern.lastIndex = index;
        const match = pattern.exec(text);
        return match ? [{ match, readMatch }] : [];
      });
      const [longest] = matches.sort((a, b) => b.match[0].length - a.match[0].length);
      seen.push(...(longest?.readMatch(longest.match, styles) ?? styled(text[index], styles)));
      index += longest?.match[0].length ?? 1;
    }
    return seen;
  };
  const rules = rulesOf(read);
  return read;
}

const literal = (name) => (match, styles) => styled(match[1], [...styles, name]);
const nested = (read, name) => (match, styles) => read(match[1], [...styles, name]);
const quoteRule = (read): Rule => [
  /(?:^> .*\n?)+/my,
  ([lines], styles) => read(lines.replace(/^> /gm, ''), [...styles, 'quote']),
];

export const readDiscord = reader((read) => [
  quoteRule(read),
  [/\\([^\p{L}\d\s])/uy, (match, styles) => styled(match[1], styles)],
  [/```\w*\n([^]+?)\n```/y, literal('pre')],
  [/`([^`]+)`/y, literal('code')],
  [/\[((?:\\.|[^\]\\])+)\]\(([^\s)]+)\)/y, (match, styles) => read(match[1], [...styles, match[2]])],
  [/\*\*((?:\\.|[^\\])+?)\*\*(?!\*)/y, nested(read, 'bold')],
  [/\*(?!\s)((?:\\.|\*\*|[^*\\])+?)(?<!\s)\*(?!\*)/y, nested(read, 'italic')],
  [/_((?:\\.|[^_\\])+)_/y, nested(read, 'italic')],
  [/~~((?:\\.|[^\\])+?)~~/y, nested(read, 'strike')],
  [/\|\|(.+?)\|\|/y, nested(read, 'spoiler')],
  [/^(?:#+|-#|-|\d+\.) (.*)/my, nested(read, 'block')],
]);

/** It drops the address that follows a link's label. */
export const readWhatsApp = reader((read) => [
  quoteRule(read),
  [/```([^]+?)```/y, literal('pre')],
  [/`([^`\n]+)`/y, literal('code')],
  [/ \(https:[^\s)]+\)/y, () => []],
  [/\*(?!\s)([^*\n]+)(?<!\s)\*/y, nested(read, 'bold')],
  [/_(?!\s)([^_\n]+)(?<!\s)_/y, nested(read, 'italic')],
  [/~(?!\s)([^~\n]+)(?<!\s)~/y, nested(read, 'strike')],
]);

export function readTelegram({ text, entities = [] }): Seen {
  const names = { strikethrough: 'strike', blockquote: 'quote' };
  return text.split('').flatMap((unit, index) => {
    const over = entities.filter(({ offset, length }) => offset <= index && index < offset + length);
    return styled(
      unit,
      over.map(({ type, url }) => url ?? names[type] ?? type),
    );
  });
}
