import { readFileSync } from 'node:fs';
import { Session } from '../../modules/sdk/session.ts';
import { loadYaml } from '../../modules/values/yaml/load.ts';
import { DEFAULT_TEMPLATE_SETTINGS } from '../../runner/template/plugins.ts';
import { Templar } from '../../runner/template/templar.ts';
import { trustOf } from '../../runner/template/trust.ts';
import { VaultText } from '../../runner/template/vault-text.ts';
import { decryptVault } from '../../runner/vault/cipher.ts';

const vault = (text) => new VaultText(text, (sealed) => decryptVault(sealed, 'word').toString());

/** An engine whose variables are a YAML text, as in a playbook, or a `Map` of values. */
export function templarWith(vars = '', { folder = '/nonexistent', settings = {}, ...more } = {}) {
  const session = new Session();
  const values =
    typeof vars === 'string'
      ? loadYaml({ name: 'vars.yml', text: vars }, { text: trustOf(session).author, vault })
      : vars;
  return new Templar({
    variables: { get: (name) => values?.get(name), names: () => values?.keys() ?? [] },
    searchPath: [folder],
    baseDirectory: folder,
    env: process.env,
    signal: new AbortController().signal,
    session,
    cwd: process.cwd(),
    settings: { ...DEFAULT_TEMPLATE_SETTINGS, ...settings },
    readFile: (path) => readFileSync(path),
    warn() {},
    ...more,
  });
}
