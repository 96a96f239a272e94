/** Punctuation, line breaks, and white space where Markdown would drop it or take it for an indent. */
const SIGNIFICANT = /[!-/:-@[-`{-~\n]|^\s|\s$/g;

/** Text that stays as it is when put into Markdown, anywhere but inside code. */
export function escapeMarkdown(text: string): string {
  return text
    .replace(/\r\n?/g, '\n')
    .replace(SIGNIFICANT, (character) =>
      /\s/.test(character) ? `&#${character.charCodeAt(0)};` : `\\${character}`,
    );
}
