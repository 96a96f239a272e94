// Backslashes would show inside code, and cost the parser so much that a user's text could stall it. So each
// significant character passes through it as a noncharacter, which Unicode reserves for a program's own use.

const SIGNIFICANT = '!"#$%&\'()*+,-./:;<=>?@[\\]^_`{|}~\n ';
const STAND_INS = `${String.fromCharCode(...Array.from({ length: 32 }, (_, index) => 0xfdd0 + index))}\ufffe\uffff`;

/** Text that stays as it is, wherever it is put into Markdown. */
export function escapeMarkdown(text: string): string {
  return text
    .replace(/\r\n?/g, '\n')
    .replace(/[!-/:-@[-`{-~\n]|^ | $/g, (character) => STAND_INS.charAt(SIGNIFICANT.indexOf(character)))
    .replace(/^\s|\s$/g, (space) => `&#${space.charCodeAt(0)};`);
}

export function unescapeMarkdown(text: string): string {
  return text.replace(/[\ufdd0-\ufdef\ufffe\uffff]/g, (standIn) =>
    SIGNIFICANT.charAt(STAND_INS.indexOf(standIn)),
  );
}
