// First, since the bundle does not keep the order of libraries that do not import each other.
import 'reflect-metadata';
import { CommanderError } from 'commander';
import { describeFailure, EXIT_FAILURE, EXIT_USAGE, UsageError } from './failure.js';
import { showHelp } from './help.js';
import { createProgram } from './program.js';

try {
  const program = createProgram();
  if (process.argv[2] === 'help') showHelp(program, process.argv.slice(3));
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) {
    // Commander has printed the help, the version or its complaint already.
    process.exitCode = error.exitCode === 0 ? 0 : EXIT_USAGE;
  } else {
    const text = describeFailure(error, { debug: process.env.LOG_LEVEL?.toLowerCase() === 'debug' });
    // Exits outright, because a command that failed halfway may have left connections open.
    process.stderr.write(`${text}\n`, () =>
      process.exit(error instanceof UsageError ? EXIT_USAGE : EXIT_FAILURE),
    );
  }
}
