import { useInstallation } from '../support/fixture.js';
import { ONE_PROCESS } from '../support/installation.js';
import { useScratchFolder } from '../support/scratch-folder.js';

export const context = useInstallation(ONE_PROCESS);
const folder = useScratchFolder();

let botCount = 100;

export const user = 15550001;

export const api = (method: string, path: string, body?: unknown) => context.relevo.api(method, path, body);
export const statusOf = async (path: string) => (await api('GET', path)).status;
export const telegramBot = (id: string, tenant: string) => ({
  id,
  tenant,
  channel: 'telegram',
  token: `${++botCount}:${id}`,
  webhook_secret: 'secret',
});

export function applyFile(name: string, content: string | Buffer, env = {}, ...flags: string[]) {
  return context.relevo.cli(['apply', '-f', folder.write(name, content), ...flags], env);
}
