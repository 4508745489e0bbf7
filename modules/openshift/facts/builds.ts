import type { Dict } from '../../values/value.ts';
import { mergeFacts } from './local.ts';
import { dig, listOf, section, setDefaults } from './sections.ts';

/** Builds inherit the host's proxies, and the `config` of the two build roles joins a master's admission plugins. */
export function completeBuilds(facts: Dict): void {
  const defaults = section(facts, 'builddefaults');
  if (defaults) {
    for (const proxy of ['http_proxy', 'https_proxy', 'no_proxy']) {
      const value = defaults.get(proxy) ?? section(facts, 'common')?.get(proxy);
      setDefaults(defaults, { [proxy]: value, [`git_${proxy}`]: value });
    }
  }
  const master = section(facts, 'master');
  const added = ['builddefaults', 'buildoverrides'].flatMap((role) => [...(section(facts, role, 'config') ?? [])]);
  if (!master || added.length === 0) return;
  // A copy, so that the stored facts keep their empty variables.
  const plugins = mergeFacts(new Map(), new Map([...(section(master, 'admission_plugin_config') ?? []), ...added]));
  const configuration = section(plugins, 'BuildDefaults', 'configuration');
  if (configuration?.has('env')) {
    const filled = listOf(configuration.get('env')).filter((variable) => dig(variable, 'value') !== '');
    configuration.set('env', filled);
  }
  master.set('admission_plugin_config', plugins);
}
