import { existsSync } from 'node:fs';
import type { Environment } from '../module.ts';
import { askTool, runTool } from './tool.ts';

let enabled: boolean | undefined;

export function selinuxEnabled(): boolean {
  enabled ??= existsSync('/sys/fs/selinux/enforce');
  return enabled;
}

/** A file's user, role, type and level, or nothing where it has no context. */
export function readContext(path: string, env: Environment): string[] | undefined {
  return selinuxEnabled() ? fields(askTool(['stat', '-c', '%C', '--', path], env)) : undefined;
}

/** What the policy would give a path. */
export function defaultContext(path: string, env: Environment): string[] | undefined {
  return selinuxEnabled() ? fields(askTool(['matchpathcon', '-n', path], env)) : undefined;
}

export function writeContext(path: string, context: readonly string[], env: Environment): void {
  runTool(['chcon', '-h', '--', context.join(':'), path], env);
}

/** The level may itself hold colons. */
function fields(context: string | undefined): string[] | undefined {
  return /^([^:]+):([^:]+):([^:]+)(?::(.+))?$/
    .exec(context ?? '')
    ?.slice(1)
    .filter(Boolean);
}
