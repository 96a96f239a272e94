import { runServices } from '#service';
import { service } from './index.js';

await runServices([service]);
