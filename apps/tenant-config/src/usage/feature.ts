import type { Feature } from '#service';
import { UsageController } from './usage.controller.js';
import { UsageService } from './usage.service.js';

export const usage: Feature = { controllers: [UsageController], providers: [UsageService] };
