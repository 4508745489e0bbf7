import {
  describeObject,
  isKubeObject,
  type KubeObject,
  objectsAt,
  own,
} from '../../../modules/kubernetes/model/object.ts';
import { InputError } from '../../../modules/values/errors.ts';
import { type Json, toJson } from '../../../modules/values/json.ts';
import { loadYamlDocuments } from '../../../modules/values/yaml/load.ts';
import { isNamespace } from '../reference.ts';

/** Kinds whose deletion takes data or other objects with it, with the names that `--prune-kind` takes for them. */
const GUARDED = new Map([
  ['Namespace', ['namespace', 'namespaces', 'ns', 'project', 'projects']],
  ['PersistentVolume', ['persistentvolume', 'persistentvolumes', 'pv']],
  ['PersistentVolumeClaim', ['persistentvolumeclaim', 'persistentvolumeclaims', 'pvc']],
  ['CustomResourceDefinition', ['customresourcedefinition', 'customresourcedefinitions', 'crd', 'crds']],
]);

/** Ours, and what Helm, Flux, Argo CD and kpt read. */
const KEEP = new Map([
  ['playshift/keep', /^(?!false$)/i],
  ['helm.sh/resource-policy', /^keep$/],
  ['kustomize.toolkit.fluxcd.io/prune', /^disabled$/],
  ['argocd.argoproj.io/sync-options', /\b(?:Prune|Delete)=false\b/],
  ['cli-utils.sigs.k8s.io/on-remove', /^keep$/],
  ['client.lifecycle.config.k8s.io/deletion', /^detach$/],
]);

export function readGuardedKinds(texts: readonly string[]): Set<string> {
  const kinds = texts
    .flatMap((text) => text.split(','))
    .map((text) => {
      const [kind] = [...GUARDED].find(([, names]) => names.includes(text.trim().toLowerCase())) ?? [];
      if (kind) return kind;
      throw new InputError(
        `--prune-kind takes ${[...GUARDED.keys()].join(', ')}, got '${text}'. Other kinds need no flag.`,
      );
    });
  return new Set(kinds);
}

export function guardedKind(object: Pick<KubeObject, 'apiVersion' | 'kind'>): string | undefined {
  return isNamespace(object) ? 'Namespace' : GUARDED.has(object.kind) ? object.kind : undefined;
}

/** Why an object's annotations keep it. */
export function keptBy({ metadata: { annotations } }: KubeObject): string | undefined {
  const [name] =
    [...KEEP].find(([key, value]) => annotations?.[key] !== undefined && value.test(annotations[key])) ?? [];
  return name && `it is annotated ${name}`;
}

/** Why an object is now someone else's to delete. `left` is what the stack last made of it. */
export function takenOver(left: KubeObject | undefined, live: KubeObject): string | undefined {
  const masterOf = (object: KubeObject | undefined): string | undefined => {
    const release = object?.metadata.annotations?.['meta.helm.sh/release-name'];
    const controller = objectsAt(object, 'metadata.ownerReferences').find((owner) => owner.controller);
    return release ? `the Helm release ${release}` : controller && `${controller.kind} ${controller.name}`;
  };
  return masterOf(live) && masterOf(live) !== masterOf(left) ? `${masterOf(live)} has taken it over` : undefined;
}

/** Why a release is kept for what its manifest holds. */
export function keptByManifest(text: string, allowed: ReadonlySet<string>): string | undefined {
  const flatten = (document: Json): KubeObject[] =>
    Array.isArray(own(document, 'items'))
      ? objectsAt(document, 'items').flatMap(flatten)
      : isKubeObject(document)
        ? [document]
        : [];
  const documents = loadYamlDocuments({ name: "the release's manifest", text }, { manifest: true });
  for (const object of documents.map(toJson).flatMap(flatten)) {
    // Helm itself leaves this one behind.
    if (object.metadata.annotations?.['helm.sh/resource-policy'] === 'keep') continue;
    const kind = guardedKind(object);
    if (keptBy(object)) return `it holds ${describeObject(object.kind, object.metadata)}, and ${keptBy(object)}`;
    if (kind && !allowed.has(kind)) return `it holds a ${kind}, which goes only with --prune-kind ${kind}`;
  }
  return undefined;
}
