import { afterAll } from 'vitest';
import { releasePorts } from './ports.js';

// A worker runs many files, and there are only so many ports.
afterAll(releasePorts);
