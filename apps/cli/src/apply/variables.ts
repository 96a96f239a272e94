/** `$${` is an escape. `${{` is a price before a template's variable, and is left alone. */
const REFERENCE = /\$\$\{(?!\{)|\$\{(?!\{)(?:([A-Za-z_]\w*)(?::-([^{}]*))?\})?/g;
const MALFORMED = 'a variable is written ${NAME} or ${NAME:-default}; write $${ for a literal ${';

// Unicode sets these two aside for a program's own use, so no real text holds them.
const MASKED_REFERENCE = /\$\uFDD0([^\uFDD0\uFDD1]*)\uFDD1/g;
const MASKABLE_REFERENCE = /\$\{(\w+(?::-[^{}[\],"'\n$]*)?)\}/g;

/** Hides the braces of `${NAME}` from YAML, which in `{ key: ${NAME} }` takes them for a map. Offsets are kept. */
export function maskReferences(text: string): string {
  return text.replace(MASKABLE_REFERENCE, (_, inside: string) => `$\uFDD0${inside}\uFDD1`);
}

export function unmaskReferences(text: string): string {
  return text.replace(MASKED_REFERENCE, (_, inside: string) => `\${${inside}}`);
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
