import type { Feature } from '#service';

export const privacy: Feature = {};
