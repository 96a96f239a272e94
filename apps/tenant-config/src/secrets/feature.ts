import type { Feature } from '#service';
import { Sealer } from './sealer.js';

export const secrets: Feature = { providers: [Sealer] };
