import type { Command } from 'commander';

export function addSecretCommands(_program: Command): void {}
