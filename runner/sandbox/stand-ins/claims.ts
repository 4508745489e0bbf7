import type { Api, Cluster } from '../../../modules/kubernetes/client/cluster.ts';
import { type KubeObject, objectAt, textAt, textsAt, valueAt } from '../../../modules/kubernetes/model/object.ts';
import { AS_STAND_IN, control } from './control.ts';

export const PROVISIONER = 'volumes.sandbox.invalid';
const PROVISIONED_BY = 'pv.kubernetes.io/provisioned-by';
const UNITS = ['k', 'M', 'G', 'T', 'P', 'E'];

/** Stands in for every provisioner: a claim gets a volume that stores nothing, and the real controller binds the two. */
export async function provisionClaims(cluster: Cluster): Promise<void> {
  const volumes = await cluster.api('PersistentVolume', 'v1');
  const classes = await cluster.api('StorageClass', 'storage.k8s.io/v1');
  await control(cluster, 'PersistentVolumeClaim', 'v1', async (claim, _claims, deleted) => {
    if (deleted || claim.metadata.deletionTimestamp || !isDynamic(claim)) return;
    const name = textAt(claim, 'spec.storageClassName');
    const storageClass = name ? await classes.get({ name }) : undefined;
    if (storageClass?.provisioner === 'kubernetes.io/no-provisioner') return;
    // With no scheduler to ask for one, a volume of such a class is bound only if it names its claim.
    const bindsItself = storageClass?.volumeBindingMode !== 'WaitForFirstConsumer';
    if (bindsItself && (await volumes.list()).some((volume) => suits(volume, claim))) return;
    await volumes.create(volumeFor(claim, storageClass), AS_STAND_IN);
  });
  await control(cluster, 'PersistentVolume', 'v1', reclaim);
}

/** A claim that names or selects a volume, or has the empty class, waits for one that someone else makes. */
function isDynamic(claim: KubeObject): boolean {
  const { volumeName, selector, storageClassName } = objectAt(claim, 'spec');
  return !volumeName && !selector && storageClassName !== '';
}

function suits(volume: KubeObject, claim: KubeObject): boolean {
  const { name, namespace, uid = claim.metadata.uid } = objectAt(volume, 'spec.claimRef');
  if (name) return name === claim.metadata.name && namespace === claim.metadata.namespace && uid === claim.metadata.uid;
  return (
    ['spec.storageClassName', 'spec.volumeMode'].every((path) => textAt(volume, path) === textAt(claim, path)) &&
    textsAt(claim, 'spec.accessModes').every((mode) => textsAt(volume, 'spec.accessModes').includes(mode)) &&
    bytes(textAt(volume, 'spec.capacity.storage')) >= bytes(textAt(claim, 'spec.resources.requests.storage'))
  );
}

function bytes(quantity = ''): number {
  const [, unit = '', binary] = /([kKMGTPE])(i?)$/.exec(quantity) ?? [];
  return Number.parseFloat(quantity) * (binary ? 1024 : 1000) ** (UNITS.indexOf(unit.replace('K', 'k')) + 1);
}

function volumeFor(claim: KubeObject, storageClass: KubeObject | undefined): KubeObject {
  const { name, namespace, uid } = claim.metadata;
  const { accessModes, storageClassName, volumeMode } = objectAt(claim, 'spec');
  return {
    apiVersion: 'v1',
    kind: 'PersistentVolume',
    metadata: { name: `pvc-${uid}`, annotations: { [PROVISIONED_BY]: PROVISIONER } },
    spec: {
      accessModes,
      storageClassName,
      volumeMode,
      capacity: { storage: valueAt(claim, 'spec.resources.requests.storage') },
      claimRef: { apiVersion: 'v1', kind: claim.kind, name, namespace, uid },
      persistentVolumeReclaimPolicy: storageClass?.reclaimPolicy ?? 'Delete',
      csi: { driver: PROVISIONER, volumeHandle: uid },
    },
  };
}

async function reclaim(volume: KubeObject, volumes: Api, deleted: boolean): Promise<void> {
  if (deleted || volume.metadata.annotations?.[PROVISIONED_BY] !== PROVISIONER) return;
  const disposable = textAt(volume, 'spec.persistentVolumeReclaimPolicy') === 'Delete';
  if (disposable && textAt(volume, 'status.phase') === 'Released') await volumes.delete(volume);
}
