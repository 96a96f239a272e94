import type { CommandOption } from '#contracts';

const CHOICES_MAX = 25;

interface Choice {
  name: string;
  value: string | number;
}

type Listed = Exclude<CommandOption['autocomplete'], boolean | undefined>;

function fold(text: string): string {
  return text.normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase();
}

/** Discord refuses the whole list if one value is not of the option's type. */
function toChoice(listed: Listed[number], { type }: CommandOption): Choice {
  const { name, value } = typeof listed === 'object' ? listed : { name: String(listed), value: listed };
  return { name, value: type === 'integer' || type === 'number' ? Number(value) : String(value) };
}

/** The listed choices that start with what was typed, then those that hold it, whatever the case or accents. */
export function suggest(option: CommandOption | undefined, typed: string): Choice[] {
  if (!Array.isArray(option?.autocomplete)) return [];
  const wanted = fold(typed.trim());
  const starting: Choice[] = [];
  const holding: Choice[] = [];
  for (const listed of option.autocomplete) {
    const choice = toChoice(listed, option);
    const index = fold(choice.name).indexOf(wanted);
    if (index >= 0) (index === 0 ? starting : holding).push(choice);
    if (starting.length === CHOICES_MAX) break;
  }
  return [...starting, ...holding].slice(0, CHOICES_MAX);
}
