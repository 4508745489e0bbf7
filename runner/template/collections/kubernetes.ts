import { configResourceName } from '../../../modules/kubernetes/plugins/resource-name.ts';
import type { ModuleContext } from '../../../modules/sdk/module.ts';
import { isTruthy } from '../../../modules/values/value.ts';
import { secretsOf } from '../../vault/secrets.ts';
import type { Filter, Lookup, TemplateSurroundings } from '../plugins.ts';
import { withSignature } from '../signature.ts';

const COLLECTIONS = ['kubernetes.core', 'community.kubernetes', 'playshift.core'];

export const filters: Readonly<Record<string, Filter>> = underEveryName({
  k8s_config_resource_name: withSignature({ hash_all_content: false }, (input, { hash_all_content }) =>
    configResourceName(input, isTruthy(hash_all_content)),
  ),
});

export const lookups: Readonly<Record<string, Lookup>> = underEveryName<Lookup>({
  kustomize: async (...call) => (await import('./kustomize.ts')).kustomize(...call),
  async k8s(_terms, named, { surroundings }) {
    const { lookUpObjects } = await import('../../../modules/kubernetes/plugins/lookup.ts');
    const objects = await lookUpObjects(new Map(named), lookupContext(surroundings));
    secretsOf(surroundings.session).addSecretData(objects);
    return objects;
  },
});

function underEveryName<Plugin>(plugins: Readonly<Record<string, Plugin>>): Record<string, Plugin> {
  const prefixes = ['', ...COLLECTIONS.map((collection) => `${collection}.`)];
  return Object.fromEntries(
    Object.entries(plugins).flatMap(([name, plugin]) => prefixes.map((prefix) => [prefix + name, plugin])),
  );
}

/** A lookup only reads, and what it gives is never masked. */
function lookupContext({ env, baseDirectory, signal, session, warn }: TemplateSurroundings): ModuleContext {
  return {
    name: 'k8s',
    checkMode: false,
    diffMode: false,
    env,
    cwd: baseDirectory,
    signal,
    session,
    warn,
    hide: () => {},
  };
}
