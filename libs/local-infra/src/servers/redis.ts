import { join } from 'node:path';
import { writePrivateFile } from '../files.js';
import { LOOPBACK } from '../ports.js';
import { startChild, type Running } from '../processes/child.js';
import { startContainer } from '../processes/container.js';
import type { LogFile } from '../processes/log-file.js';
import type { PortName } from '../state.js';
import { ManagedServer } from './managed-server.js';

const CONTAINER_PORT = 6379;

export class RedisServer extends ManagedServer {
  protected readonly portNames: PortName[] = ['redis'];

  get url(): string {
    return `redis://:${this.context.state.secrets.redis}@${LOOPBACK}:${this.port}`;
  }

  protected async launch(log: LogFile): Promise<Running> {
    const { program } = this;
    if (program.kind === 'container') {
      this.configure('0.0.0.0', CONTAINER_PORT);
      return startContainer({
        ...program,
        label: this.name,
        command: ['valkey-server', '/data/redis.conf'],
        port: { host: this.port, container: CONTAINER_PORT },
        mount: { host: this.home, container: '/data' },
        log,
        recordPrefix: this.recordPrefix(),
      });
    }
    return startChild({
      program: program.path,
      args: [this.configure(LOOPBACK, this.port)],
      env: this.environmentFor(program),
      cwd: this.home,
      log,
      recordFile: `${this.recordPrefix()}.process`,
    });
  }

  private configure(address: string, port: number): string {
    const file = join(this.home, 'redis.conf');
    const lines = [
      `bind ${address}`,
      `port ${port}`,
      `requirepass ${this.context.state.secrets.redis}`,
      'appendonly yes',
      'appendfsync everysec',
      // Snapshots differ between Redis and Valkey. Plain commands let either open the other's data.
      'aof-use-rdb-preamble no',
      'save ""',
    ];
    writePrivateFile(file, `${lines.join('\n')}\n`);
    return file;
  }
}
