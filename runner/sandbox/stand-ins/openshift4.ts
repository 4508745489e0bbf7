import { randomUUID } from 'node:crypto';
import type { KubeObject } from '../../../modules/kubernetes/model/object.ts';
import type { JsonObject } from '../../../modules/values/json.ts';
import { condition } from '../kubelet/pod-status.ts';
import { PROVISIONER } from './claims.ts';
import { CONFIG, OLM, OLM_V1 } from './kinds.ts';

/** The release that has the sandbox's Kubernetes. */
const VERSION = '4.21.0';
/** No name under `.invalid` resolves, so a task that follows one of these addresses reaches nothing. */
const DOMAIN = 'sandbox.invalid';

/** What a new OpenShift 4 cluster has, of the objects that roles read. They pass OpenShift's own CRDs too. */
export function openShift4Objects(): KubeObject[] {
  const api = `https://api.${DOMAIN}:6443`;
  return [
    clusterVersion(),
    setting(
      'Infrastructure',
      { platformSpec: { type: 'None' } },
      {
        infrastructureName: 'sandbox',
        apiServerURL: api,
        apiServerInternalURI: api,
        platform: 'None',
        platformStatus: { type: 'None' },
        controlPlaneTopology: 'SingleReplica',
        infrastructureTopology: 'SingleReplica',
      },
    ),
    setting('Ingress', { domain: `apps.${DOMAIN}` }, {}),
    setting('Proxy', { trustedCA: { name: '' } }, {}),
    ...['openshift', 'openshift-config'].map((name) => ({ apiVersion: 'v1', kind: 'Namespace', metadata: { name } })),
    {
      apiVersion: OLM_V1,
      kind: 'OperatorGroup',
      metadata: { name: 'global-operators', namespace: 'openshift-operators' },
      spec: {},
    },
    ...['redhat-operators', 'certified-operators', 'community-operators'].map((name) => ({
      apiVersion: OLM,
      kind: 'CatalogSource',
      metadata: { name, namespace: 'openshift-marketplace' },
      spec: { sourceType: 'grpc', image: `registry.${DOMAIN}/${name}` },
    })),
    {
      apiVersion: 'storage.k8s.io/v1',
      kind: 'StorageClass',
      metadata: { name: 'standard', annotations: { 'storageclass.kubernetes.io/is-default-class': 'true' } },
      provisioner: PROVISIONER,
    },
  ];
}

function clusterVersion(): KubeObject {
  const release = { version: VERSION, image: `registry.${DOMAIN}/release:${VERSION}` };
  const now = new Date().toISOString();
  return {
    apiVersion: CONFIG,
    kind: 'ClusterVersion',
    metadata: { name: 'version' },
    spec: { clusterID: randomUUID(), channel: `stable-${VERSION.split('.', 2).join('.')}` },
    status: {
      desired: release,
      history: [{ ...release, state: 'Completed', verified: false, startedTime: now, completionTime: now }],
      conditions: [condition('Available', true), condition('Failing', false), condition('Progressing', false)],
      availableUpdates: [],
      observedGeneration: 1,
      versionHash: 'sandbox',
    },
  };
}

function setting(kind: string, spec: JsonObject, status: JsonObject): KubeObject {
  return { apiVersion: CONFIG, kind, metadata: { name: 'cluster' }, spec, status };
}
