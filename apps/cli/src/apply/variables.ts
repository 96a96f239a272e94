/** `$${` is an escape. `${{` is a price before a template's variable, and is left alone. */
const REFERENCE = /\$\$\{(?!\{)|\$\{(?!\{)(?:([A-Za-z_]\w*)(?::-([^{}]*))?\})?/g;
const OPENING = /\$\{(?!\{)/g;
const MALFORMED = 'a variable is written ${NAME} or ${NAME:-default}; write $${ for a literal ${';

// Unicode sets these two aside for a program's own use.
const MARK = /[\uFDD0\uFDD1]|\\u0*fdd[01]/i;
const MASKED_REFERENCE = /\$\uFDD0([^\uFDD0\uFDD1]*)\uFDD1/g;
const MASKABLE_REFERENCE = /\$\{(\w+(?::-[^{}[\],"'\n$]*)?)\}/g;

interface MaskedText {
  text: string;
  /** Restores the references in a value that was read from `text`. */
  unmask: (value: string) => string;
}

/** Hides the braces of `${NAME}` from YAML, which in `{ key: ${NAME} }` takes them for a map. Offsets are kept. */
export function maskReferences(text: string): MaskedText {
  // An export holds what tenants wrote, and marks of theirs must not turn into the operator's variables.
  if (MARK.test(text)) return { text, unmask: (value) => value };
  return {
    text: text.replace(MASKABLE_REFERENCE, (_, inside: string) => `$\uFDD0${inside}\uFDD1`),
    unmask: (value) => value.replace(MASKED_REFERENCE, (_, inside: string) => `\${${inside}}`),
  };
}

/** The text to write, for `fillVariables` to give back `text`. */
export function escapeVariables(text: string): string {
  return text.replace(OPENING, () => '$${');
}

/** The same for JSON, which must mean no less to the API than it did: `apply` fills no `${` that an escape spells. */
export function escapeVariablesInJson(json: string): string {
  return json.replace(OPENING, '\\u0024{');
}

/** `value`, as read from `written`, ready for `fillVariables`. */
export function keepEscapedVariables(value: string, written: string): string {
  return written.search(OPENING) >= 0 ? value : escapeVariables(value);
}

export interface FilledText {
  text: string;
  /** The variables whose values are in `text`. */
  names: string[];
  faults: string[];
}

/** Fills in one pass, so that a `${…}` inside a variable's value stays text. */
export function fillVariables(typed: string, environment: NodeJS.ProcessEnv): FilledText {
  const names: string[] = [];
  const faults: string[] = [];
  const text = typed.replace(REFERENCE, (match, name?: string, fallback?: string) => {
    if (match === '$${') return '${';
    if (name === undefined) {
      faults.push(MALFORMED);
      return match;
    }
    const value = Object.hasOwn(environment, name) ? environment[name] : undefined;
    if (value) {
      names.push(name);
      return value;
    }
    if (fallback !== undefined) return fallback;
    faults.push(`the environment variable ${name} is ${value === undefined ? 'not set' : 'empty'}`);
    return match;
  });
  return { text, names, faults };
}
