import { closest, distance } from 'fastest-levenshtein';
import { z } from 'zod';

export type Path = (string | number)[];

/** One thing wrong with a document, and where. */
export interface Problem {
  path: Path;
  message: string;
}

export type Checked<Value> = { ok: true; value: Value } | { ok: false; problems: Problem[] };

const QUOTED_LENGTH_MAX = 60;
export const PROBLEMS_MAX = 50;
/** Finding every problem among a million values takes seconds and gigabytes, so beyond this the first must do. */
const FULLY_CHECKED_VALUES_MAX = 20_000;

export function quote(text: string): string {
  if (text.length <= QUOTED_LENGTH_MAX) return JSON.stringify(text);
  // The cut may fall inside an emoji.
  return JSON.stringify(`${text.slice(0, QUOTED_LENGTH_MAX).replace(/[\ud800-\udbff]$/, '')}…`);
}

/** Returns `; did you mean "x"?` when one of `known` is close to `word`, and otherwise nothing. */
export function suggest(word: string, known: readonly string[]): string {
  if (known.length === 0) return '';
  const typed = word.slice(0, QUOTED_LENGTH_MAX);
  const nearest = closest(typed, [...known]);
  const editsMax = Math.max(2, Math.floor(nearest.length / 3));
  return distance(typed.toLowerCase(), nearest.toLowerCase()) <= editsMax
    ? `; did you mean "${nearest}"?`
    : '';
}

/** An object that refuses unknown keys. `advice` says what to do instead of a key that belongs elsewhere. */
export function closedObject<Shape extends z.ZodRawShape>(
  shape: Shape,
  advice: Record<string, string> = {},
): z.ZodObject<Shape, z.core.$strict> {
  const explain = (key: string): string =>
    Object.hasOwn(advice, key)
      ? `${quote(key)} cannot be given here: ${advice[key]}`
      : `unknown key ${quote(key)}${suggest(key, Object.keys(shape))}`;
  return z.strictObject(shape, {
    error: (issue) =>
      issue.code === 'unrecognized_keys'
        ? issue.keys.slice(0, PROBLEMS_MAX).map(explain).join('\n')
        : undefined,
  });
}

/** One of `words`, however it was capitalised. */
export function oneOf<const Word extends string>(words: readonly [Word, ...Word[]]): z.ZodType<Word> {
  const explain = (input: unknown): string | undefined =>
    typeof input === 'string'
      ? `${quote(input)} is not one of ${words.join(', ')}${suggest(input, words)}`
      : undefined;
  return z.preprocess(
    (value) => (typeof value === 'string' ? value.trim().toLowerCase() : value),
    z.enum(words, { error: (issue) => explain(issue.input) }),
  );
}

/** A list, or a lone item that stands for a list of one. */
export function oneOrMany<Item>(item: z.ZodType<Item>): z.ZodType<Item[]> {
  return z.preprocess(
    (value): unknown => (Array.isArray(value) ? value : [value]),
    z.array(item).min(1).max(100),
  );
}

function problemsOf(issue: z.core.$ZodIssue): Problem[] {
  const path = issue.path.filter((key) => typeof key !== 'symbol');
  if (issue.code === 'invalid_key') return issue.issues.map(({ message }) => ({ path, message }));
  if (issue.code !== 'unrecognized_keys') return [{ path, message: issue.message }];
  return issue.message
    .split('\n')
    .map((message, index) => ({ path: [...path, issue.keys[index] ?? ''], message }));
}

function sayMissing(issue: z.core.$ZodRawIssue): string | undefined {
  return issue.input === undefined ? 'is required' : undefined;
}

const UNTIL_FIRST_PROBLEM = { error: sayMissing, abortEarly: true };

function isLarge(input: unknown): boolean {
  const values = [input];
  for (const value of values) {
    if (typeof value !== 'object' || value === null) continue;
    const inner: unknown[] = Array.isArray(value) ? value : Object.values(value);
    if (values.length + inner.length > FULLY_CHECKED_VALUES_MAX) return true;
    for (const each of inner) values.push(each);
  }
  return false;
}

function parse<Value>(schema: z.ZodType<Value>, input: unknown): z.ZodSafeParseResult<Value> {
  if (isLarge(input)) return schema.safeParse(input, UNTIL_FIRST_PROBLEM);
  // Passing options slows zod down, so they are left for a second look at what has failed.
  const first = schema.safeParse(input);
  return first.success ? first : schema.safeParse(input, { error: sayMissing });
}

export function check<Value>(schema: z.ZodType<Value>, input: unknown): Checked<Value> {
  const result = parse(schema, input);
  if (result.success) return { ok: true, value: result.data };
  return { ok: false, problems: result.error.issues.flatMap(problemsOf).slice(0, PROBLEMS_MAX) };
}

/** `tenants[0].routes[2].http.url` */
export function formatPath(path: Path): string {
  return path
    .map((key, index) => (typeof key === 'number' ? `[${key}]` : index === 0 ? key : `.${key}`))
    .join('');
}

export function formatProblems(problems: readonly Problem[]): string {
  return problems
    .map(({ path, message }) => (path.length > 0 ? `${formatPath(path)}: ${message}` : message))
    .join('; ');
}

/** For a value that is used as it is. `check` would build a copy of it. */
export function faultIn(schema: z.ZodType, input: unknown): string | undefined {
  if (z.validate(schema, input)) return undefined;
  const checked = check(schema, input);
  return checked.ok ? undefined : formatProblems(checked.problems);
}
