import type { Api, Cluster } from '../../../modules/kubernetes/client/cluster.ts';
import { type KubeObject, objectsAt, textAt, textsAt, valueAt } from '../../../modules/kubernetes/model/object.ts';
import { condition } from '../kubelet/pod-status.ts';
import { control, ensure, ownedBy, report } from './control.ts';
import { OLM, OLM_V1 } from './kinds.ts';

const DEFAULT_VERSION = '1.0.0';

/** Stands in for the Operator Lifecycle Manager. Every catalog has every package, and no operator is deployed. */
export async function manageOperators(cluster: Cluster): Promise<void> {
  await control(cluster, 'Subscription', OLM, async (subscription, api, deleted) => {
    if (!deleted) await install(subscription, api);
  });
  await control(cluster, 'InstallPlan', OLM, async (plan, _api, deleted) => {
    if (deleted || !valueAt(plan, 'spec.approved') || textAt(plan, 'status.phase') !== 'RequiresApproval') return;
    const api = await cluster.api('Subscription', OLM);
    for (const owner of objectsAt(plan, 'metadata.ownerReferences')) {
      await install(await api.require({ name: String(owner.name), namespace: plan.metadata.namespace }), api);
    }
  });
  await control(cluster, 'CatalogSource', OLM, async (source, api, deleted) => {
    if (!deleted && !source.status) await report(api, source, { connectionState: { lastObservedState: 'READY' } });
  });
  await control(cluster, 'OperatorGroup', OLM_V1, async (group, api, deleted) => {
    const targets = textsAt(group, 'spec.targetNamespaces');
    const status = { namespaces: targets.length > 0 ? targets : [''], lastUpdated: new Date().toISOString() };
    if (!deleted && !group.status) await report(api, group, status);
  });
}

/** Takes a Subscription as far as its approval allows. One that was given a status of another sort is left alone. */
async function install(subscription: KubeObject, api: Api): Promise<void> {
  const pending = !subscription.status || textAt(subscription, 'status.state') === 'UpgradePending';
  if (!pending || subscription.metadata.deletionTimestamp || !textAt(subscription, 'spec.name')) return;
  const csv = serviceVersionFor(subscription);
  const plans = await api.cluster.api('InstallPlan', OLM);
  const plan = await ensure(plans, planFor(subscription, csv));
  const approved = valueAt(plan, 'spec.approved') === true;
  if (approved) {
    const versions = await api.cluster.api('ClusterServiceVersion', OLM);
    const stored = await ensure(versions, csv);
    if (!stored.status) await report(versions, stored, { phase: 'Succeeded', reason: 'InstallSucceeded' });
  }
  const phase = approved ? 'Complete' : 'RequiresApproval';
  if (textAt(plan, 'status.phase') !== phase) {
    const conditions = approved ? [condition('Installed', true)] : [];
    await report(plans, plan, { phase, conditions, catalogSources: [textAt(subscription, 'spec.source') ?? ''] });
  }
  const state = approved ? 'AtLatestKnown' : 'UpgradePending';
  if (textAt(subscription, 'status.state') === state) return;
  const { name, namespace, uid } = plan.metadata;
  await report(api, subscription, {
    state,
    currentCSV: csv.metadata.name,
    installedCSV: approved ? csv.metadata.name : undefined,
    installPlanRef: { apiVersion: OLM, kind: plan.kind, name, namespace, uid },
    installplan: { apiVersion: OLM, kind: plan.kind, name, uuid: uid },
    conditions: [condition('CatalogSourcesUnhealthy', false, 'AllCatalogSourcesHealthy')],
    lastUpdated: new Date().toISOString(),
  });
}

function serviceVersionFor(subscription: KubeObject): KubeObject {
  const { namespace } = subscription.metadata;
  const operator = textAt(subscription, 'spec.name');
  const name =
    textAt(subscription, 'status.currentCSV') ??
    textAt(subscription, 'spec.startingCSV') ??
    `${operator}.v${DEFAULT_VERSION}`;
  const label = `${operator}.${namespace}`.slice(0, 63).replace(/[._-]+$/, '');
  return {
    apiVersion: OLM,
    kind: 'ClusterServiceVersion',
    metadata: { name, namespace, labels: { [`operators.coreos.com/${label}`]: '' } },
    spec: {
      displayName: operator,
      version: /\.v?(\d+\.\d+\.\d+.*)$/.exec(name)?.[1] ?? DEFAULT_VERSION,
      install: { strategy: 'deployment', spec: { deployments: [] } },
    },
  };
}

function planFor(subscription: KubeObject, csv: KubeObject): KubeObject {
  const { namespace, uid = '' } = subscription.metadata;
  const name = textAt(subscription, 'status.installPlanRef.name') ?? `install-${uid.slice(0, 5)}`;
  const approval = textAt(subscription, 'spec.installPlanApproval') ?? 'Automatic';
  return {
    apiVersion: OLM,
    kind: 'InstallPlan',
    metadata: { name, namespace, labels: csv.metadata.labels, ownerReferences: ownedBy(subscription) },
    spec: { approval, approved: approval !== 'Manual', clusterServiceVersionNames: [String(csv.metadata.name)] },
  };
}
