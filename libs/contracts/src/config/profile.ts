import type { z } from 'zod';
import { nameSchema } from '../primitives.js';
import { section } from './fields.js';

export const profileSchema = section({ id: nameSchema });
export type Profile = z.infer<typeof profileSchema>;
