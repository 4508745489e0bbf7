import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { playshift, ROOT, scratch } from '../support/playshift.ts';

/** A copy of the project with a plugin of every kind, and further files. */
export function project(files = {}) {
  const folder = scratch(files);
  cpSync(join(ROOT, 'test/cases/python-plugins'), folder, { recursive: true });
  return folder;
}

/** A play on localhost that has loaded the role's plugins. Each task is a line of YAML. */
export function play(...tasks) {
  const loadRole = '{import_role: {name: shop}, tags: [never]}';
  return `- hosts: localhost\n  gather_facts: false\n  tasks:\n${[loadRole, ...tasks].map((task) => `    - ${task}\n`).join('')}`;
}

export function run(cwd, args, env = {}) {
  return playshift(['run', ...args], { cwd, env });
}
