import { runServices } from '#service';
import { loadServices } from './services.js';

export async function serve(names: string[]): Promise<void> {
  await runServices(await loadServices(names));
}
