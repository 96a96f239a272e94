import type { z } from 'zod';
import { nameSchema } from '../primitives.js';
import { section } from './fields.js';

export const handlerSchema = section({ id: nameSchema });
export type Handler = z.infer<typeof handlerSchema>;
