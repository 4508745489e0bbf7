import { readBoolean } from '../../values/boolean.ts';
import { InputError } from '../../values/errors.ts';
import { toDict } from '../../values/json.ts';
import { repr, str } from '../../values/text.ts';
import { type Dict, dictOf, isTruthy } from '../../values/value.ts';
import { completeBuilds } from './builds.ts';
import { type Deployment, deploymentOf, isLater, registryUrl } from './deployment.ts';
import type { Host } from './host.ts';
import { chooseHostname } from './hostname.ts';
import { mergeFacts } from './local.ts';
import { completeMaster, PORTAL_NET, serviceNames } from './master.ts';
import { dig, section, setDefaults } from './sections.ts';

/** All facts: the local ones win over the provider's, and those over the host's and the defaults. */
export function deriveFacts(local: Dict, host: Host, provider: Dict | undefined): Dict {
  const facts = mergeFacts(toDict({ common: observedFacts(host, provider), provider }), local);
  const common = section(facts, 'common') ?? new Map();
  const [master, node] = [section(facts, 'master'), section(facts, 'node')];
  const deployment = deploymentOf(str(dig(common, 'deployment_type')));
  completeCommon(common, host, deployment);
  if (master) completeMaster(master, common, deployment);
  if (node) {
    setDefaults(node, {
      labels: {},
      annotations: {},
      portal_net: PORTAL_NET,
      schedulable: !master,
      sdn_mtu: '1450',
      registry_url: registryUrl(deployment),
      storage_plugin_deps: deployment.storagePlugins,
    });
  }
  completeBuilds(facts);
  setHostnames(common, master);
  return facts;
}

function observedFacts(host: Host, provider: Dict | undefined): Dict {
  const common = dictOf({
    deployment_type: 'origin',
    use_openshift_sdn: provider?.get('use_openshift_sdn') ?? true,
    client_binary: host.has('/usr/bin/oc') ? 'oc' : 'osc',
    admin_binary: host.has('/usr/bin/oadm') ? 'oadm' : 'osadm',
  });
  for (const side of ['', 'public_']) {
    const offered = dig(provider, 'network', `${side}ip`);
    const ip = isTruthy(offered) ? offered : host.address;
    const names = provider ? [dig(provider, 'network', `${side}hostname`)] : host.names;
    common.set(`${side}ip`, ip).set(`${side}hostname`, chooseHostname(names, ip));
  }
  return common;
}

function completeCommon(common: Dict, { version }: Host, deployment: Deployment): void {
  const written = dig(common, 'use_openshift_sdn');
  const useSdn = readBoolean(written);
  if (useSdn === undefined) throw new InputError(`common.use_openshift_sdn must be a boolean, got ${repr(written)}`);
  common.set('use_openshift_sdn', useSdn);
  common.set('version', version);
  common.set('version_greater_than_3_1_or_1_1', !version || isLater(version, deployment.lastOldVersion));
  setDefaults(common, {
    sdn_network_plugin_name: useSdn ? 'redhat/openshift-ovs-subnet' : '',
    use_fluentd: false,
    use_cluster_metrics: false,
    service_type: deployment.serviceType,
    config_base: `/etc/${deployment.folder}`,
    data_dir: `/var/lib/${deployment.folder}`,
  });
}

function setHostnames(common: Dict, master: Dict | undefined): void {
  const internal = [dig(common, 'hostname'), dig(common, 'ip'), ...(master ? serviceNames(master) : [])];
  const external = [
    dig(common, 'public_hostname'),
    dig(common, 'public_ip'),
    dig(master, 'cluster_hostname'),
    dig(master, 'cluster_public_hostname'),
  ].filter((name) => name !== null);
  common.set('internal_hostnames', [...new Set(internal)].sort());
  common.set('all_hostnames', [...new Set([...internal, ...external])].sort());
}
