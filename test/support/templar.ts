import { readFileSync } from 'node:fs';
import { Session } from '../../modules/sdk/session.ts';
import { loadYaml } from '../../modules/values/yaml/load.ts';
import { authored } from '../../runner/template/authored.ts';
import { Templar } from '../../runner/template/templar.ts';

/** An engine whose variables are a YAML text, as in a playbook, or a `Map` of values. */
export function templarWith(vars = '', { folder = '/nonexistent', ...more } = {}) {
  const values = typeof vars === 'string' ? loadYaml({ name: 'vars.yml', text: vars }, { text: authored }) : vars;
  return new Templar({
    variables: { get: (name) => values?.get(name), names: () => values?.keys() ?? [] },
    searchPath: [folder],
    baseDirectory: folder,
    env: process.env,
    signal: new AbortController().signal,
    session: new Session(),
    allowBrokenConditionals: false,
    readFile: (path) => readFileSync(path),
    warn() {},
    ...more,
  });
}
