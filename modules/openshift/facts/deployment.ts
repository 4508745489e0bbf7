/** What depends on `common.deployment_type`. */
export interface Deployment {
  readonly serviceType: string;
  /** The folder under /etc and /var/lib. */
  readonly folder: string;
  readonly imagePrefix: string;
  /** The last version before OpenShift 3.1 or Origin 1.1. */
  readonly lastOldVersion: readonly number[];
  readonly infraSelector: string;
  readonly allowsAnyLogin: boolean;
  readonly storagePlugins: readonly string[];
  readonly disabledFeatures: readonly string[];
}

export function deploymentOf(type: string): Deployment {
  return { ...USUAL, ...DIFFERENCES.get(type) };
}

/** Whether `version` comes after `mark`. As in Python's LooseVersion, a suffix such as `-12-gabc` makes it later. */
export function isLater(version: string, mark: readonly number[]): boolean {
  const parts = version.match(/\d+|[^\d.]+/g) ?? [];
  for (const [index, part] of parts.entries()) {
    const marked = mark[index];
    if (marked === undefined || !/^\d/.test(part)) return true;
    if (Number(part) !== marked) return Number(part) > marked;
  }
  return false;
}

const USUAL: Deployment = {
  serviceType: 'atomic-openshift',
  folder: 'origin',
  imagePrefix: 'openshift/origin',
  lastOldVersion: [3, 0, 2, 900],
  infraSelector: 'region=infra',
  allowsAnyLogin: true,
  storagePlugins: [],
  disabledFeatures: [],
};

const VERSION_3_0 = { serviceType: 'openshift', folder: 'openshift', imagePrefix: 'openshift3/ose' };
const storagePlugins = ['ceph', 'glusterfs'];

const DIFFERENCES = new Map<string, Partial<Deployment>>([
  ['origin', { serviceType: 'origin', lastOldVersion: [1, 0, 6] }],
  ['enterprise', { ...VERSION_3_0, allowsAnyLogin: false }],
  ['online', { ...VERSION_3_0, infraSelector: 'type=infra' }],
  ['openshift-enterprise', { imagePrefix: 'openshift3/ose', storagePlugins }],
  [
    'atomic-enterprise',
    { imagePrefix: 'aep3/aep', storagePlugins, disabledFeatures: ['Builder', 'S2IBuilder', 'WebConsole'] },
  ],
]);

/** The pattern of image names. OpenShift fills in the placeholders. */
export function registryUrl({ imagePrefix }: Deployment): string {
  return `${imagePrefix}-\${component}:\${version}`;
}
