import type { Feature } from '#service';

export const quotas: Feature = {};
