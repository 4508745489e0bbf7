import { type KubeObject, objectsAt, textAt } from '../../../modules/kubernetes/model/object.ts';
import type { JsonObject } from '../../../modules/values/json.ts';

interface Kind {
  readonly kind: string;
  readonly cluster?: true;
  readonly plural?: string;
  readonly shortNames?: string[];
  readonly subresources?: JsonObject;
}

export const CONFIG = 'config.openshift.io/v1';
export const OLM = 'operators.coreos.com/v1alpha1';
export const OLM_V1 = 'operators.coreos.com/v1';
export const PROJECT = 'project.openshift.io/v1';

const STATUS = { status: {} };
const SCALE = { ...STATUS, scale: { specReplicasPath: '.spec.replicas', statusReplicasPath: '.status.replicas' } };
const DESCRIPTION = "A stand-in of playshift's sandbox. It validates and defaults nothing.";

const KINDS: Readonly<Record<string, readonly Kind[]>> = {
  'apps.openshift.io/v1': [{ kind: 'DeploymentConfig', shortNames: ['dc'], subresources: SCALE }],
  'build.openshift.io/v1': [
    { kind: 'Build', subresources: STATUS },
    { kind: 'BuildConfig', shortNames: ['bc'], subresources: STATUS },
  ],
  'image.openshift.io/v1': [{ kind: 'ImageStream', shortNames: ['is'], subresources: STATUS }],
  'oauth.openshift.io/v1': [{ kind: 'OAuthClient', cluster: true }],
  'route.openshift.io/v1': [{ kind: 'Route', subresources: STATUS }],
  'security.openshift.io/v1': [
    { kind: 'SecurityContextConstraints', cluster: true, plural: 'securitycontextconstraints', shortNames: ['scc'] },
  ],
  'template.openshift.io/v1': [{ kind: 'Template' }],
  'user.openshift.io/v1': [
    { kind: 'Group', cluster: true },
    { kind: 'User', cluster: true },
  ],
  [PROJECT]: [
    { kind: 'Project', cluster: true },
    { kind: 'ProjectRequest', cluster: true },
  ],
  [OLM]: [
    { kind: 'CatalogSource', shortNames: ['catsrc'], subresources: STATUS },
    { kind: 'ClusterServiceVersion', shortNames: ['csv', 'csvs'], subresources: STATUS },
    { kind: 'InstallPlan', shortNames: ['ip'], subresources: STATUS },
    { kind: 'Subscription', shortNames: ['sub', 'subs'], subresources: STATUS },
  ],
  [OLM_V1]: [{ kind: 'OperatorGroup', shortNames: ['og'], subresources: STATUS }],
  [CONFIG]: [
    { kind: 'ClusterVersion', cluster: true, subresources: STATUS },
    { kind: 'Infrastructure', cluster: true, subresources: STATUS },
    { kind: 'Ingress', cluster: true, plural: 'ingresses', subresources: STATUS },
    { kind: 'Proxy', cluster: true, plural: 'proxies', subresources: STATUS },
  ],
};

/**
 * Definitions that let a plain API server store the kinds of OpenShift and OLM. Playbooks tell OpenShift 4 by
 * config.openshift.io, so that group is there only if one of `objects` is in it.
 */
export function standInDefinitions(objects: readonly KubeObject[]): KubeObject[] {
  return Object.entries(KINDS)
    .filter(([apiVersion]) => apiVersion !== CONFIG || objects.some((object) => object.apiVersion === CONFIG))
    .flatMap(([apiVersion, kinds]) => kinds.map((kind) => definitionOf(apiVersion, kind)));
}

/** Whether a CRD is still as the sandbox made it. */
export function isStandIn(definition: KubeObject): boolean {
  return textAt(objectsAt(definition, 'spec.versions')[0], 'schema.openAPIV3Schema.description') === DESCRIPTION;
}

function definitionOf(
  apiVersion: string,
  { kind, cluster, plural = `${kind.toLowerCase()}s`, shortNames, subresources }: Kind,
): KubeObject {
  const [group, version] = apiVersion.split('/');
  const openAPIV3Schema = { description: DESCRIPTION, type: 'object', 'x-kubernetes-preserve-unknown-fields': true };
  return {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: `${plural}.${group}` },
    spec: {
      group,
      scope: cluster ? 'Cluster' : 'Namespaced',
      names: { kind, plural, shortNames },
      versions: [{ name: version, served: true, storage: true, schema: { openAPIV3Schema }, subresources }],
    },
  };
}
