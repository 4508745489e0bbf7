import { execa } from 'execa';

interface Stored {
  readonly kind: string;
  readonly metadata: {
    readonly name: string;
    readonly labels?: object;
    readonly generation?: number;
    readonly resourceVersion: string;
  };
  readonly data?: object;
  readonly spec?: object;
}

const KINDS = 'configmaps,secrets,serviceaccounts,services,deployments';
const MADE_BY_THE_CLUSTER = ['kube-root-ca.crt', 'default'];

/** A namespace's objects as comparable text. With `versions`, any write to one changes it. */
export async function snapshot(namespace: string, versions: boolean): Promise<string> {
  const { stdout } = await execa('kubectl', ['get', KINDS, '-n', namespace, '-o', 'json']);
  const { items }: { items: Stored[] } = JSON.parse(stdout);
  const contents = items
    .filter(({ metadata }) => !MADE_BY_THE_CLUSTER.includes(metadata.name))
    // A controller moves a workload's resourceVersion, but not its generation.
    .map(({ kind, metadata: { name, labels, generation, resourceVersion }, data, spec }) => [
      kind,
      name,
      labels,
      data,
      spec,
      versions && (generation ?? resourceVersion),
    ]);
  return JSON.stringify(contents, (key, value) => (key.startsWith('clusterIP') ? undefined : value));
}
