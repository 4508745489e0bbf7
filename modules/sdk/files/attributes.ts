import { chmodSync, lchownSync, type Stats } from 'node:fs';
import { messageOf } from '../../values/errors.ts';
import type { Json, JsonObject } from '../../values/json.ts';
import { type Environment, ModuleFailure } from '../module.ts';
import { type AccountDatabase, findAccount } from './accounts.ts';
import { modeText, PERMISSION_BITS, resolveMode } from './mode.ts';
import { defaultContext, readContext, writeContext } from './selinux.ts';
import { statusOf } from './status.ts';
import { askTool, runTool } from './tool.ts';

/** The arguments of schemas/fragments/file-attributes.json. */
export interface FileAttributes {
  readonly mode?: Json | undefined;
  readonly owner?: string | undefined;
  readonly group?: string | undefined;
  readonly seuser?: string | undefined;
  readonly serole?: string | undefined;
  readonly setype?: string | undefined;
  readonly selevel?: string | undefined;
  readonly attributes?: string | undefined;
  readonly unsafe_writes?: boolean | undefined;
}

/** The part of a module's context that work on files needs. */
export interface FileContext {
  readonly checkMode: boolean;
  readonly env: Environment;
}

export interface AttributeDiff {
  readonly before: JsonObject;
  readonly after: JsonObject;
}

interface Change {
  readonly before: Json;
  readonly after: Json;
  apply(): void;
}

interface Observed {
  readonly path: string;
  readonly status: Stats;
  readonly env: Environment;
}

/**
 * Gives a path the wanted attributes, or in check mode only decides. Says whether any differed, and notes each
 * difference in `diff`. A symbolic link is not followed, and a path that does not exist is left alone.
 */
export function setAttributes(
  path: string,
  wanted: FileAttributes,
  context: FileContext,
  diff?: AttributeDiff,
): boolean {
  let changed = false;
  let status = statusOf(path);
  for (const [key, verb, decide] of DECISIONS) {
    const change = status && decide(wanted, { path, status, env: context.env });
    if (!change) continue;
    changed = true;
    if (diff) [diff.before[key], diff.after[key]] = [change.before, change.after];
    if (context.checkMode) continue;
    try {
      change.apply();
    } catch (error) {
      throw new ModuleFailure(`${verb} failed: ${messageOf(error)}`);
    }
    // A change of owner clears the setuid bit.
    status = statusOf(path);
  }
  return changed;
}

/** The number of a user or group that was given by name or number. */
function accountId(database: AccountDatabase, name: string, env: Environment): number {
  const id = /^\d+$/.test(name) ? Number(name) : findAccount(database, name, env)?.id;
  if (id !== undefined) return id;
  const [verb, noun] = database === 'passwd' ? ['chown', 'user'] : ['chgrp', 'group'];
  throw new ModuleFailure(`${verb} failed: failed to look up ${noun} ${name}`);
}

/** The letters that `lsattr` shows as set. */
function readFlags(path: string, env: Environment): string {
  return askTool(['lsattr', '-d', '--', path], env)?.split(' ')[0]?.replaceAll('-', '') ?? '';
}

type Decision = (wanted: FileAttributes, observed: Observed) => Change | undefined;

const DECISIONS: readonly (readonly [key: string, verb: string, decide: Decision])[] = [
  ['secontext', 'set selinux context', decideContext],
  ['owner', 'chown', decideOwner],
  ['group', 'chgrp', decideGroup],
  ['mode', 'chmod', decideMode],
  ['attributes', 'chattr', decideFlags],
];

function decideContext(
  { seuser, serole, setype, selevel }: FileAttributes,
  { path, env }: Observed,
): Change | undefined {
  const parts = [seuser, serole, setype, selevel];
  const before = parts.some(Boolean) ? readContext(path, env) : undefined;
  if (!before) return undefined;
  const policy = parts.includes('_default') ? defaultContext(path, env) : undefined;
  const after = before.map((part, index) => (parts[index] === '_default' ? policy?.[index] : parts[index]) ?? part);
  return after.join() === before.join() ? undefined : { before, after, apply: () => writeContext(path, after, env) };
}

function decideOwner({ owner }: FileAttributes, { path, status, env }: Observed): Change | undefined {
  const after = owner === undefined ? status.uid : accountId('passwd', owner, env);
  return after === status.uid ? undefined : { before: status.uid, after, apply: () => lchownSync(path, after, -1) };
}

function decideGroup({ group }: FileAttributes, { path, status, env }: Observed): Change | undefined {
  const after = group === undefined ? status.gid : accountId('group', group, env);
  return after === status.gid ? undefined : { before: status.gid, after, apply: () => lchownSync(path, -1, after) };
}

function decideMode({ mode }: FileAttributes, { path, status }: Observed): Change | undefined {
  if (mode === undefined || mode === null) return undefined;
  const after = resolveMode(mode, status.mode, status.isDirectory());
  // A link has no permissions of its own.
  if (after === (status.mode & PERMISSION_BITS) || status.isSymbolicLink()) return undefined;
  return { before: modeText(status.mode), after: modeText(after), apply: () => chmodSync(path, after) };
}

function decideFlags({ attributes }: FileAttributes, { path, env }: Observed): Change | undefined {
  if (attributes === undefined) return undefined;
  const after = /^[-+=]/.test(attributes) ? attributes : `=${attributes}`;
  const [operator, ...letters] = after;
  const before = readFlags(path, env);
  // ext4 sets `e` on every file.
  const satisfied =
    letters.every((letter) => before.includes(letter) === (operator !== '-')) &&
    (operator !== '=' || [...before.replace('e', '')].every((letter) => letters.includes(letter)));
  return satisfied ? undefined : { before, after, apply: () => runTool(['chattr', after, path], env) };
}
