import type { JsonObject } from '../../values/json.ts';
import type { ResourceType } from './resource-type.ts';

/** What merging must know of a field's type. A list's shape describes its items too. */
export interface Shape {
  readonly fields?: Readonly<Record<string, Shape>>;
  /** The shape of every value of a map. */
  readonly values?: Shape;
  /** A list's `patchMergeKey`, from the Kubernetes API reference. */
  readonly mergeKey?: string;
  readonly quantity?: true;
  /** The cluster or other people add entries of their own. */
  readonly shared?: true;
  /** The server adds nothing to it, so a definition of it is complete. */
  readonly complete?: true;
  /** A strategic merge replaces this map. */
  readonly atomic?: true;
  /** It holds one of several alternatives. Gives the stored keys that must make way for the stated ones. */
  readonly displaced?: (live: JsonObject, stated: JsonObject) => string[];
  readonly containers?: true;
}

/** Anything that the table does not name has no shape, and merges as plain JSON. */
export function shapeOf({ group, kind }: Pick<ResourceType, 'group' | 'kind'>): Shape {
  return { fields: { metadata: METADATA, ...KINDS.get(`${group}/${kind}`) } };
}

export function shapeBelow(shape: Shape | undefined, key: string): Shape | undefined {
  return shape?.fields && Object.hasOwn(shape.fields, key) ? shape.fields[key] : shape?.values;
}

function oneOf(isAlternative: (key: string) => boolean): Shape {
  return {
    displaced: (live, stated) =>
      Object.keys(stated).some((key) => isAlternative(key) && stated[key] !== null)
        ? Object.keys(live).filter((key) => isAlternative(key) && stated[key] === undefined)
        : [],
  };
}

const having = (fields: Record<string, Shape>): Shape => ({ fields });

const BY_NAME: Shape = { mergeKey: 'name' };
const SHARED: Shape = { shared: true };
const COMPLETE: Shape = { complete: true };
const QUANTITIES: Shape = { values: { quantity: true } };
const RESOURCES = having({ limits: QUANTITIES, requests: QUANTITIES });
const HANDLER = oneOf((key) => ['exec', 'httpGet', 'tcpSocket', 'grpc', 'sleep'].includes(key));
const SOURCE = oneOf((key) => key !== 'name');
const STRATEGY: Shape = {
  displaced: (live, stated) => (stated.type && stated.type !== live.type ? Object.keys(live) : []),
};
const METADATA = having({
  labels: SHARED,
  annotations: SHARED,
  ownerReferences: { mergeKey: 'uid' },
  finalizers: { mergeKey: 'the text itself', ...SHARED },
});

/** Admission adds volumes, mounts and more to a pod, and nothing to a template. */
function podSpec(admitted: Shape): Shape {
  const containers: Shape = {
    ...BY_NAME,
    containers: true,
    fields: {
      env: { ...BY_NAME, ...SOURCE, fields: { valueFrom: SOURCE } },
      ports: { mergeKey: 'containerPort' },
      volumeMounts: { mergeKey: 'mountPath', ...admitted },
      volumeDevices: { mergeKey: 'devicePath' },
      resources: RESOURCES,
      livenessProbe: HANDLER,
      readinessProbe: HANDLER,
      startupProbe: HANDLER,
      lifecycle: having({ postStart: HANDLER, preStop: HANDLER }),
    },
  };
  return having({
    containers,
    initContainers: containers,
    volumes: { ...BY_NAME, ...SOURCE, ...admitted, fields: { emptyDir: having({ sizeLimit: { quantity: true } }) } },
    imagePullSecrets: { ...BY_NAME, ...admitted },
    tolerations: admitted,
    schedulingGates: BY_NAME,
    resourceClaims: BY_NAME,
    hostAliases: { mergeKey: 'ip' },
    nodeSelector: COMPLETE,
    resources: RESOURCES,
  });
}

const template = having({ metadata: METADATA, spec: podSpec({}) });
const WORKLOAD = { spec: having({ template, strategy: STRATEGY, updateStrategy: STRATEGY }) };
const DATA = { data: { ...SHARED, ...COMPLETE }, binaryData: { ...SHARED, ...COMPLETE } };
const BUILD = { spec: having({ strategy: STRATEGY, nodeSelector: COMPLETE }) };
const ROLE = { rules: COMPLETE };

const KINDS = new Map<string, Record<string, Shape>>([
  ['/ConfigMap', DATA],
  ['/Secret', DATA],
  ['/Pod', { spec: podSpec(SHARED) }],
  ['/PodTemplate', { template }],
  ['/ReplicationController', WORKLOAD],
  ['/Service', { spec: having({ ports: { mergeKey: 'port' }, selector: COMPLETE }) }],
  ['/ServiceAccount', { secrets: { ...BY_NAME, ...SHARED }, imagePullSecrets: SHARED }],
  ['/PersistentVolumeClaim', { spec: having({ resources: RESOURCES }) }],
  ['/ResourceQuota', { spec: having({ hard: QUANTITIES }) }],
  ['apps/Deployment', WORKLOAD],
  ['apps/DaemonSet', WORKLOAD],
  ['apps/ReplicaSet', WORKLOAD],
  ['apps/StatefulSet', WORKLOAD],
  ['batch/Job', WORKLOAD],
  ['batch/CronJob', { spec: having({ jobTemplate: having({ metadata: METADATA, ...WORKLOAD }) }) }],
  ['policy/PodDisruptionBudget', { spec: having({ selector: { atomic: true } }) }],
  ['admissionregistration.k8s.io/MutatingWebhookConfiguration', { webhooks: BY_NAME }],
  ['admissionregistration.k8s.io/ValidatingWebhookConfiguration', { webhooks: BY_NAME }],
  ['rbac.authorization.k8s.io/Role', ROLE],
  ['rbac.authorization.k8s.io/ClusterRole', ROLE],
  ['authorization.openshift.io/Role', ROLE],
  ['authorization.openshift.io/ClusterRole', ROLE],
  ['apps.openshift.io/DeploymentConfig', WORKLOAD],
  ['build.openshift.io/BuildConfig', BUILD],
  ['image.openshift.io/ImageStream', { spec: having({ tags: BY_NAME }) }],
]);
