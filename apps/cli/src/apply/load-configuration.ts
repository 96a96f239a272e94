import {
  check,
  childOf,
  type Configuration,
  configurationSchema,
  faultInPattern,
  isKeepMarker,
  jsonBytes,
  patternsIn,
  type Problem,
  PROBLEMS_MAX,
} from '#contracts';
import { type Input, INPUT_BYTES_MAX } from '../input/read-input.js';
import { type Expansion, expandTree, TOO_LARGE } from './expand-tree.js';
import { FatalFinding, type Finding, refusal } from './findings.js';
import { hideFilledText, hideSecrets, secretsIn } from './hide-secrets.js';
import { joinDocuments } from './join-documents.js';
import { parseDocuments } from './parse-documents.js';
import { restoreTypes } from './restore-types.js';
import { locate, type SourceNode } from './source-tree.js';

const EXPECTED_STRING = /^Invalid input: expected string, received (array|object)$/;

interface LoadedConfiguration {
  /** What to send: the file as JSON, without defaults, so that paths in the answer lead into the file. */
  document: unknown;
  /** Absent if the file keeps stored secrets, without which the server alone can finish checking it. */
  configuration?: Configuration;
  warnings: Finding[];
  /** Finds the place in the file that a problem with `document` is about. */
  trace: (problem: Problem) => Finding;
}

function tracerOf(root: SourceNode, { document, filled }: Expansion): LoadedConfiguration['trace'] {
  const secrets = secretsIn(document);
  return ({ path, message: cause }) => {
    const message = cause.replace(EXPECTED_STRING, 'must be text, in quotes if it starts with [ or {');
    const { node, offset, exact } = locate(root, path);
    const origin = exact && node.kind === 'scalar' ? filled.get(node) : undefined;
    return {
      offset,
      path,
      message: hideSecrets(origin ? hideFilledText(message, origin) : message, secrets),
    };
  };
}

/** A value that could not be read has its error already; the schema's opinion of what is left would mislead. */
function isEcho({ path }: Problem, root: SourceNode, { filled }: Expansion): boolean {
  const { node } = locate(root, path);
  if (node.kind === 'list') return false;
  return node.damaged === true || (node.kind === 'scalar' && Boolean(filled.get(node)?.faults.length));
}

function problemsWithPatterns(document: unknown): Problem[] {
  return patternsIn(document).flatMap(({ path, pattern }) => {
    const message = faultInPattern(pattern);
    return message === undefined ? [] : [{ path, message }];
  });
}

function load(input: Input, environment: NodeJS.ProcessEnv, warnings: Finding[]): LoadedConfiguration {
  const parsed = parseDocuments(input.text);
  if (!parsed.readable) throw refusal(input, parsed.errors, warnings);
  const { root, errors: joinErrors } = joinDocuments(parsed.documents);
  const expansion = expandTree(root, environment);
  const { document } = expansion;
  const allWarnings = [...warnings, ...expansion.warnings];

  restoreTypes(configurationSchema, document);
  if (jsonBytes(document) > INPUT_BYTES_MAX)
    throw new FatalFinding({ offset: 0, path: [], message: TOO_LARGE });
  const checked = check(configurationSchema, document);
  const trace = tracerOf(root, expansion);
  const errors = [...parsed.errors, ...joinErrors, ...expansion.errors];
  const problems = [...(checked.ok ? [] : checked.problems), ...problemsWithPatterns(document)]
    .slice(0, PROBLEMS_MAX)
    .filter(({ path }) => !isKeepMarker(path.reduce(childOf, document)));
  if (problems.length === 0 && errors.length === 0)
    return { document, configuration: checked.ok ? checked.value : undefined, warnings: allWarnings, trace };

  const causes = problems.filter((problem) => !isEcho(problem, root, expansion));
  throw refusal(input, [...errors, ...causes.map(trace)], allWarnings);
}

/** Reads and checks a configuration, or throws one error that lists everything wrong with it. */
export function loadConfiguration(input: Input, environment: NodeJS.ProcessEnv): LoadedConfiguration {
  const warnings = input.guess ? [{ ...input.guess, path: [] }] : [];
  try {
    return load(input, environment, warnings);
  } catch (error) {
    throw error instanceof FatalFinding ? refusal(input, [error.finding], warnings) : error;
  }
}
