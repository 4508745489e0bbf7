import type { ControlPlane } from './control-plane.ts';
import { startKubelet } from './kubelet/kubelet.ts';
import { registerNode } from './kubelet/node.ts';
import { Planter } from './seed/plant.ts';
import { isDefinition, type Seed } from './seed/seed.ts';
import { serveAdmission } from './stand-ins/admission.ts';
import { provisionClaims } from './stand-ins/claims.ts';
import { disown, givingWay } from './stand-ins/give-way.ts';
import { isStandIn, standInDefinitions } from './stand-ins/kinds.ts';
import { manageOperators } from './stand-ins/olm.ts';
import { Projects } from './stand-ins/projects.ts';

export interface Furnishing {
  readonly seeds: readonly Seed[];
  readonly kubelet: boolean;
  readonly openshift: boolean;
}

/** Takes a bare API server to a cluster with its kinds, controllers, first objects and stand-ins. */
export async function furnish(plane: ControlPlane, { seeds, kubelet, openshift }: Furnishing): Promise<void> {
  const { cluster } = plane;
  const { signal } = cluster.context;
  const planter = new Planter(cluster);
  const standIns = standInDefinitions(seeds.map(({ object }) => object));
  // The garbage collector looks for kinds when it starts, and then only twice a minute.
  const defined = await planter.define([
    ...standIns.map((object) => ({ object, origin: 'a stand-in' })),
    ...seeds.filter(({ object }) => isDefinition(object)),
  ]);
  const definitions = await cluster.api('CustomResourceDefinition', 'apiextensions.k8s.io/v1');
  const projects = new Projects(cluster, await cluster.api('Namespace', 'v1'));
  await Promise.all([
    plane.startControllers(),
    serveAdmission(plane, [givingWay(definitions), ...projects.hooks]),
    disown(definitions, defined.filter(isStandIn)),
    kubelet && registerNode(plane, signal),
  ]);
  // The stand-ins start last, so that they see each seed with the status that it was given.
  await planter.plant(seeds.filter(({ object }) => !isDefinition(object)));
  await Promise.all([
    projects.follow(openshift),
    manageOperators(cluster),
    provisionClaims(cluster),
    kubelet && startKubelet(plane, signal),
  ]);
}
