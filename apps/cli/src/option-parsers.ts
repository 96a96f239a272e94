import { InvalidArgumentError } from 'commander';

/** Commander would keep the last value in silence, and `-f a -f b --prune` would remove what is in `a`. */
export function once(value: string, previous: string | undefined): string {
  if (previous !== undefined) throw new InvalidArgumentError('The option can be given only once.');
  return value;
}

export function wholeNumber(text: string): number {
  if (!/^[1-9]\d{0,5}$/.test(text))
    throw new InvalidArgumentError('It must be a whole number from 1 to 999999.');
  return Number(text);
}
