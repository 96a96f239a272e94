import type { Command } from 'commander';

export function addUsageCommands(_program: Command): void {}
