import type { JsonObject } from '../../modules/values/json.ts';

interface Kind {
  readonly group: string;
  readonly kind: string;
  readonly scope: 'Namespaced' | 'Cluster';
  readonly plural?: string;
  readonly shortNames?: string[];
  readonly subresources?: JsonObject;
}

const STATUS = { status: {} };
const SCALE = { ...STATUS, scale: { specReplicasPath: '.spec.replicas', statusReplicasPath: '.status.replicas' } };

const KINDS: readonly Kind[] = [
  { group: 'apps', kind: 'DeploymentConfig', scope: 'Namespaced', shortNames: ['dc'], subresources: SCALE },
  { group: 'build', kind: 'Build', scope: 'Namespaced', subresources: STATUS },
  { group: 'build', kind: 'BuildConfig', scope: 'Namespaced', shortNames: ['bc'], subresources: STATUS },
  { group: 'image', kind: 'ImageStream', scope: 'Namespaced', shortNames: ['is'], subresources: STATUS },
  { group: 'oauth', kind: 'OAuthClient', scope: 'Cluster' },
  { group: 'project', kind: 'Project', scope: 'Cluster', subresources: STATUS },
  { group: 'route', kind: 'Route', scope: 'Namespaced', subresources: STATUS },
  {
    group: 'security',
    kind: 'SecurityContextConstraints',
    scope: 'Cluster',
    plural: 'securitycontextconstraints',
    shortNames: ['scc'],
  },
  { group: 'template', kind: 'Template', scope: 'Namespaced' },
  { group: 'user', kind: 'Group', scope: 'Cluster' },
  { group: 'user', kind: 'User', scope: 'Cluster' },
];

/** Definitions that let a plain API server store OpenShift's kinds. They validate and default nothing. */
export function openShiftDefinitions(): JsonObject[] {
  return KINDS.map(({ group, kind, scope, plural = `${kind.toLowerCase()}s`, shortNames, subresources }) => ({
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: `${plural}.${group}.openshift.io` },
    spec: {
      group: `${group}.openshift.io`,
      scope,
      names: { kind, plural, shortNames },
      versions: [
        {
          name: 'v1',
          served: true,
          storage: true,
          schema: { openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true } },
          subresources,
        },
      ],
    },
  }));
}

/** The path at which each kind is served once its definition is established. */
export function openShiftPaths(): string[] {
  return [...new Set(KINDS.map(({ group }) => `/apis/${group}.openshift.io/v1`))];
}
