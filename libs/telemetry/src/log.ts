import { Writable } from 'node:stream';
import winston from 'winston';

export const LOG_LEVELS = ['error', 'warn', 'info', 'debug'] as const;
export type LogLevel = (typeof LOG_LEVELS)[number];

/** Scalars only: a bot, a request or an error object could carry a secret into the log. */
export type LogFields = Record<string, string | number | boolean | null | undefined>;

export type Log = Record<LogLevel, (message: string, fields?: LogFields) => void>;

const LINE = Symbol.for('message');

let pendingLines = '';

function flushLog(): void {
  if (pendingLines) process.stdout.write(pendingLines);
  pendingLines = '';
}
process.on('exit', flushLog);

/** One write for each turn of the event loop: under load, a write for each line costs more than the line. */
const coalescedStdout = new Writable({
  decodeStrings: false,
  write(line: string, _encoding, done): void {
    if (!pendingLines) setImmediate(flushLog);
    pendingLines += line;
    done();
  },
});

const jsonLine = winston.format((entry) => {
  entry[LINE] = JSON.stringify(entry);
  return entry;
});

const logger = winston.createLogger({
  levels: Object.fromEntries(LOG_LEVELS.map((level, rank) => [level, rank])),
  level: 'info',
  format: jsonLine(),
  transports: [new winston.transports.Stream({ stream: coalescedStdout, eol: '\n' })],
});

export function setLogLevel(level: LogLevel): void {
  logger.level = level;
}

export function createLog(service: string): Log {
  const at =
    (level: LogLevel): Log[LogLevel] =>
    (message, fields) => {
      if (LOG_LEVELS.indexOf(level) > LOG_LEVELS.indexOf(logger.level as LogLevel)) return;
      logger.write({ timestamp: new Date().toISOString(), level, service, message, ...fields });
    };
  return { error: at('error'), warn: at('warn'), info: at('info'), debug: at('debug') };
}
