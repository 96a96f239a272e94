import type { Feature } from '#service';

export const usage: Feature = {};
