import { posix } from 'node:path';
import type { ModuleContext } from '../../sdk/module.ts';
import { readSource } from '../../sdk/paths.ts';
import { describeError } from '../../values/errors.ts';
import { toDict } from '../../values/json.ts';
import { str } from '../../values/text.ts';
import { type Dict, isDict, type Value } from '../../values/value.ts';
import { loadYaml } from '../../values/yaml/load.ts';
import type { Host } from './host.ts';
import { dig } from './sections.ts';

const CERTIFICATES = '/var/lib/origin/openshift.local.certificates';

/** The host's roles, and the kubeconfig of the last one that has one. */
export function currentConfig(facts: Dict, host: Host, context: ModuleContext): Dict {
  const roles = [...facts.keys()].filter((role) => role !== 'common' && role !== 'provider').sort();
  const nodeFolder = `node-${str(dig(facts, 'common', 'hostname'))}`;
  const file = roles
    .map((role) => posix.join(CERTIFICATES, role === 'node' ? nodeFolder : '', '.kubeconfig'))
    .findLast(host.has);
  const config = toDict({ roles: roles.length > 0 ? roles : undefined });
  try {
    if (file) config.set('kubeconfig', maskCredentials(loadYaml(readSource(host.path(file)))));
  } catch (error) {
    context.warn(`current_config has no kubeconfig: ${describeError(error)}`);
  }
  return config;
}

/** All other text is masked, so that a kind of credential that is not known here cannot show. */
const PUBLIC_KEYS = new Set<Value>([
  'apiVersion',
  'api-version',
  'kind',
  'name',
  'current-context',
  'cluster',
  'namespace',
  'user',
  'username',
  'server',
  'tls-server-name',
  'certificate-authority',
  'client-certificate',
  'client-key',
  'tokenFile',
  'command',
]);

function maskCredentials(value: Value, key: Value = null): Value {
  if (Array.isArray(value)) return value.map((item) => maskCredentials(item));
  if (isDict(value)) return new Map(Array.from(value, ([name, item]) => [name, maskCredentials(item, name)]));
  if (value === null || typeof value === 'boolean') return value;
  return PUBLIC_KEYS.has(key) ? str(value).replace(/\/\/[^/]*@/, '//masked@') : 'masked';
}
