import { accessSync, constants } from 'node:fs';
import { delimiter, join } from 'node:path';
import { execa } from 'execa';
import { beforeEach, expect } from 'vitest';
import { PLAYSHIFT } from './playshift.ts';

export const WRAP = [process.execPath, PLAYSHIFT, 'wrap'];

/** Ansible as if only ansible-core were installed. */
export const NO_COLLECTIONS = { ANSIBLE_COLLECTIONS_SCAN_SYS_PATH: 'false', ANSIBLE_COLLECTIONS_PATH: 'none' };

/** A program's path. System programs such as sshd are often left off a user's PATH. */
export function programPath(name) {
  const folders = [...process.env.PATH.split(delimiter), '/usr/sbin'];
  return folders
    .map((folder) => join(folder, name))
    .find((path) => {
      try {
        accessSync(path, constants.X_OK);
        return true;
      } catch {
        return false;
      }
    });
}

/** Skips the surrounding tests where a program is missing. With CI=true that is a failure. */
export function requirePrograms(...names) {
  const missing = names.filter((name) => !programPath(name));
  beforeEach(({ skip }) => missing.length > 0 && unavailable(skip, `${missing.join(', ')} must be on PATH`));
}

export async function requireCollection({ skip }, name) {
  const { stdout } = await runIn(process.env.HOME, ['ansible-galaxy', 'collection', 'list', name]);
  if (!stdout.includes(name)) unavailable(skip, `${name} must be installed`);
}

export function unavailable(skip, reason) {
  if (process.env.CI === 'true') throw new Error(reason);
  skip(reason);
}

/** Runs one of Ansible's commands in a folder. A failure is a result, not an exception. */
export function runIn(cwd, [program, ...args], env = {}) {
  // Ansible finds these folders through the account, not through HOME.
  const own = { ANSIBLE_REMOTE_TMP: join(process.env.HOME, 'tmp'), ANSIBLE_ASYNC_DIR: join(process.env.HOME, 'async') };
  return execa(program, args, {
    cwd,
    env: { LC_ALL: 'C.UTF-8', ...own, ...env },
    stdin: 'ignore',
    all: true,
    reject: false,
  });
}

/** Runs a playbook that must succeed, under `playshift wrap` unless another prefix is given, and gives its output. */
export async function play(folder, { playbook = 'site.yml', prefix = WRAP, flags = [], env } = {}) {
  const { all, exitCode } = await runIn(folder, [...prefix, 'ansible-playbook', playbook, ...flags], env);
  expect(exitCode, all).toBe(0);
  expect(all).toMatch(/ok=[1-9]/);
  return all;
}

/** A playbook for this machine. `rest` is its play's YAML from the first column. */
export function localPlay(rest) {
  return `- hosts: localhost\n  connection: local\n  gather_facts: false\n${rest.replace(/^(?=.)/gm, '  ')}`;
}
