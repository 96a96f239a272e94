import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { z } from 'zod';
import { holdsAnything, parseJson, readIfPresent, writePrivateFile } from './files.js';
import { findFreePort, takeIfFree } from './ports.js';

const FORMAT_VERSION = 1;
const SECRET_BYTES = 24;

// Secrets go unescaped into URLs and configuration files.
const secret = z.string().regex(/^[\w-]+$/);
const portName = z.enum(['rabbitmq', 'erlang_distribution', 'epmd', 'postgres', 'redis']);
const stateSchema = z.object({
  format_version: z.literal(FORMAT_VERSION),
  secrets: z.object({ rabbitmq: secret, erlang_cookie: secret, postgres: secret, redis: secret }),
  ports: z.partialRecord(portName, z.int().min(1).max(65_535)),
  rabbitmq_version: z.string().optional(),
});

export type PortName = z.infer<typeof portName>;
type Contents = z.infer<typeof stateSchema>;

/** What one directory remembers from run to run. */
export class State {
  private readonly file: string;
  private readonly contents: Contents;

  constructor(directory: string) {
    this.file = join(directory, 'infrastructure.json');
    const text = readIfPresent(this.file);
    this.contents = text === undefined ? this.create(directory) : this.parse(text);
    if (text === undefined) this.save();
  }

  get secrets(): Contents['secrets'] {
    return this.contents.secrets;
  }

  /** The RabbitMQ that last opened the data. */
  get rabbitmqVersion(): string | undefined {
    return this.contents.rabbitmq_version;
  }

  rememberRabbitmqVersion(version: string): void {
    if (version === this.rabbitmqVersion) return;
    this.contents.rabbitmq_version = version;
    this.save();
  }

  port(name: PortName): number {
    const port = this.contents.ports[name];
    if (port === undefined) throw new RangeError(`No ${name} port has been chosen.`);
    return port;
  }

  /** Keeps the remembered port if it is free. Returns the busy one when it had to move. */
  async choosePort(name: PortName): Promise<number | undefined> {
    const remembered = this.contents.ports[name];
    if (remembered !== undefined && (await takeIfFree(remembered))) return undefined;
    this.contents.ports[name] = await findFreePort();
    this.save();
    return remembered;
  }

  private create(directory: string): Contents {
    const orphaned = ['rabbitmq', 'postgres'].find((name) => holdsAnything(join(directory, name)));
    if (orphaned !== undefined) {
      throw new Error(
        `${this.file} is missing, and it held the password of the data in ${join(directory, orphaned)}. ` +
          `Restore it, or delete ${directory} to start afresh.`,
      );
    }
    const generate = (): string => randomBytes(SECRET_BYTES).toString('hex');
    return {
      format_version: FORMAT_VERSION,
      secrets: { rabbitmq: generate(), erlang_cookie: generate(), postgres: generate(), redis: generate() },
      ports: {},
    };
  }

  private parse(text: string): Contents {
    const contents = parseJson(text, stateSchema);
    if (contents) return contents;
    const version = parseJson(text, z.object({ format_version: z.int() }))?.format_version ?? FORMAT_VERSION;
    throw new Error(
      version > FORMAT_VERSION
        ? `${this.file} has format ${version}, from a newer Relevo. Upgrade Relevo to open it.`
        : `${this.file} is damaged. Restore it, or delete its directory, with the data, to start afresh.`,
    );
  }

  private save(): void {
    writePrivateFile(this.file, `${JSON.stringify(this.contents, null, 2)}\n`);
  }
}
