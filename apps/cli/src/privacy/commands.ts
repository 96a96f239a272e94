import type { Command } from 'commander';

export function addPrivacyCommands(_program: Command): void {}
