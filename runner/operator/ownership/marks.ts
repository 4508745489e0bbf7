import { type KubeObject, objectAt, objectsAt, own } from '../../../modules/kubernetes/model/object.ts';
import { groupOf } from '../../../modules/kubernetes/model/resource-type.ts';
import { isJsonObject, type JsonObject } from '../../../modules/values/json.ts';
import { keyOf, targetOf } from '../control/keys.ts';
import type { Watch } from '../watches/watches.ts';

/** What says that an object belongs to a resource. */
export interface Marks {
  readonly references: readonly JsonObject[];
  readonly annotations: Readonly<Record<string, string>>;
}

/** One owner of an object. A reference names no namespace. */
export interface Link {
  readonly watch: Watch;
  readonly name: string;
  readonly namespace?: string;
}

const [OWNER, OWNER_TYPE] = ['operator-sdk/primary-resource', 'operator-sdk/primary-resource-type'];

/** For a new object in `namespace`. A reference cannot leave its owner's namespace, and annotations can. */
export function marksOf(watch: Watch, { metadata }: KubeObject, namespace: string | undefined): Marks {
  if (metadata.namespace && metadata.namespace !== namespace) {
    return { references: [], annotations: { [OWNER]: keyOf(metadata), [OWNER_TYPE]: typeOf(watch) } };
  }
  const { apiVersion, kind } = watch;
  return { references: [{ apiVersion, kind, name: metadata.name, uid: metadata.uid }], annotations: {} };
}

/** The marks that an object has from resources of the watched kinds. */
export function marksOn(object: KubeObject, watches: readonly Watch[]): Marks {
  const references = objectsAt(object, 'metadata.ownerReferences').filter((reference) =>
    watches.some((watch) => refersTo(reference, watch)),
  );
  const { [OWNER]: owner, [OWNER_TYPE]: type = '' } = object.metadata.annotations ?? {};
  const annotated = owner && watches.some((watch) => type === typeOf(watch));
  return { references, annotations: annotated ? { [OWNER]: owner, [OWNER_TYPE]: type } : {} };
}

export function linksOf(object: KubeObject, watches: readonly Watch[]): Link[] {
  const references = objectsAt(object, 'metadata.ownerReferences');
  const { [OWNER]: owner, [OWNER_TYPE]: type = '' } = object.metadata.annotations ?? {};
  return watches.flatMap((watch) => [
    ...references.filter((one) => refersTo(one, watch)).map(({ name }) => ({ watch, name: String(name) })),
    ...(owner && type === typeOf(watch) ? [{ watch, ...targetOf(owner) }] : []),
  ]);
}

/** A new object takes the marks. One that exists keeps them, unless the body says otherwise in so many words. */
export function withMarks(body: JsonObject, { references, annotations }: Marks, exists: boolean): JsonObject {
  const metadata = { ...objectAt(body, 'metadata') };
  const stated = metadata.ownerReferences;
  const disowned = exists && (stated === null || (Array.isArray(stated) && stated.length === 0));
  const others = stated ?? [];
  // What has the wrong type is left for the server to refuse.
  if (references.length > 0 && !disowned && Array.isArray(others)) {
    const added = references.filter(({ uid }) => !others.some((other) => own(other, 'uid') === uid));
    metadata.ownerReferences = [...others, ...added];
  }
  const given = metadata.annotations ?? {};
  if (OWNER in annotations && isJsonObject(given)) {
    metadata.annotations = exists ? { ...annotations, ...given } : { ...given, ...annotations };
  }
  return { ...body, metadata };
}

function refersTo({ apiVersion, kind }: JsonObject, watch: Watch): boolean {
  return kind === watch.kind && groupOf(String(apiVersion)) === watch.group;
}

function typeOf({ kind, group }: Watch): string {
  return group ? `${kind}.${group}` : kind;
}
