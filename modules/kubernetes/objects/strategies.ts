import type { JsonObject } from '../../values/json.ts';
import type { Api } from '../client/cluster.ts';
import { hasStatus } from '../client/errors.ts';
import type { CallOptions } from '../client/resource.ts';
import { same } from '../model/compare.ts';
import {
  foldStringData,
  REVISION,
  settableContent,
  withMetadata,
  withoutAggregatedRules,
  writableContent,
} from '../model/content.ts';
import { applyTo, recordApplied } from '../model/last-applied.ts';
import { MERGE_PATCH, STRATEGIC } from '../model/manners.ts';
import { mergeObject, rootOf } from '../model/merge.ts';
import { type KubeObject, objectAt } from '../model/object.ts';
import { isAlreadyApplied } from '../model/ownership.ts';
import type { ResourceType } from '../model/resource-type.ts';
import { hasDirective, repeatsMergeKey } from '../model/strategic.ts';
import { atVersion, patchTo, type Round } from './update.ts';

/** A way to bring an object to its definition. Each writes only where it cannot prove that nothing would change. */
export interface Strategy {
  create(api: Api, definition: KubeObject, options: CallOptions): Promise<KubeObject>;
  update(api: Api, definition: KubeObject, round: Round, options: CallOptions): Promise<KubeObject>;
  /** Who owns a field is part of what this strategy stores. */
  readonly tracksOwnership?: boolean;
}

export type MergeType = 'strategic-merge' | 'merge';

/** A precondition keeps other people's writes out of `changed`. On a busy object, getting through matters more. */
const GUARDED_ATTEMPTS = 3;
const refusesStrategicMerge = new WeakSet<ResourceType>();

const post: Strategy['create'] = (api, definition, options) => api.create(definition, options);

/** Merges the definition in, with the first type of patch that the kind takes. */
export function patching(mergeTypes: readonly MergeType[] = ['strategic-merge', 'merge']): Strategy {
  return {
    create: post,
    async update(api, given, round, options) {
      const definition = withoutAggregatedRules(given, round.live);
      const [first = 'merge', ...others] = mergeTypes;
      const next = (): Promise<KubeObject> => patching(others).update(api, definition, round, options);
      const strategic = first === 'strategic-merge';
      if (strategic && others.length > 0 && refusesStrategicMerge.has(api.type)) return next();
      const { live, attempt } = round;
      const root = rootOf(api.type, strategic ? STRATEGIC : MERGE_PATCH);
      const merged = foldStringData(mergeObject(live, settableContent(definition, api.type), root));
      if (same(live, merged)) return live;
      // The server would fold one port on TCP and UDP into a single entry.
      if (strategic && repeatsMergeKey(live, definition, root) && !hasDirective(definition)) {
        return patchTo(api, live, pinnedLike(definition, merged), options);
      }
      const body = attempt < GUARDED_ATTEMPTS ? atVersion(definition, live.metadata.resourceVersion) : definition;
      try {
        return await api.patch(live, { type: first, body }, options);
      } catch (error) {
        if (!hasStatus(error, 415) || others.length === 0) throw error;
        if (strategic) refusesStrategicMerge.add(api.type);
        return next();
      }
    },
  };
}

/** Replaces the whole object. */
export const replacing: Strategy = {
  create: post,
  async update(api, definition, { live }, options) {
    // The Deployment controller would put its annotation straight back, and every run would be a change.
    const revision = live.metadata.annotations?.[REVISION];
    const annotations = revision ? { [REVISION]: revision, ...definition.metadata.annotations } : undefined;
    const desired = annotations ? withMetadata(definition, { annotations }) : definition;
    const [stored, wanted] = [live, withMetadata(desired, { uid: desired.metadata.uid ?? live.metadata.uid })];
    if (same(writableContent(stored, api.type), writableContent(wanted, api.type))) return live;
    const whole = withoutAggregatedRules(desired) === desired ? desired : { ...desired, rules: live.rules };
    return api.replace(live, atVersion(whole, live.metadata.resourceVersion), options);
  },
};

/** As `kubectl apply`: also removes what the previous definition had and this one lacks. */
export const applying: Strategy = applyingWith((wanted) => wanted);

/** As `applying`, where `adjust` has the last word on the merged object. */
export function applyingWith(adjust: (wanted: JsonObject, live: KubeObject) => JsonObject): Strategy {
  return {
    create: (api, definition, options) => api.create(recordApplied(definition), options),
    async update(api, definition, { live }, options) {
      const wanted = adjust(applyTo(live, definition, api.type), live);
      if (same(live, wanted)) return live;
      return patchTo(api, live, pinnedLike(definition, wanted), options);
    },
  };
}

/** As `kubectl apply --server-side`. */
export function applyingOnServer(fieldManager: string, force: boolean): Strategy {
  const applied = ({ query }: CallOptions): CallOptions => ({ query: { ...query, fieldManager, force } });
  // The server tracks who owns `data`, so a key dropped from `stringData` would stay for ever.
  const bodyOf = (definition: KubeObject): KubeObject => foldStringData(withoutAggregatedRules(definition));
  return {
    tracksOwnership: true,
    create: (api, definition, options) => api.createByApply(bodyOf(definition), applied(options)),
    async update(api, definition, { live, attempt }, options) {
      const root = rootOf(api.type, MERGE_PATCH);
      const [folded, apart] = [writableContent(definition, api.type), settableContent(definition, api.type)];
      if (isAlreadyApplied(live, folded, fieldManager, root)) return live;
      // kubectl sends `stringData` as it is, and the server then records that field, which it does not store.
      const asSent = { ...live, stringData: apart.stringData };
      if (
        apart.stringData &&
        same(live, foldStringData(asSent)) &&
        isAlreadyApplied(asSent, apart, fieldManager, root)
      ) {
        return live;
      }
      const body = bodyOf(
        attempt < GUARDED_ATTEMPTS ? atVersion(definition, live.metadata.resourceVersion) : definition,
      );
      return api.patch(live, { type: 'apply', body }, applied(options));
    },
  };
}

/** A merged object with the definition's own resourceVersion, if that names one. */
function pinnedLike({ metadata: { resourceVersion } }: KubeObject, merged: JsonObject): JsonObject {
  return resourceVersion ? { ...merged, metadata: { ...objectAt(merged, 'metadata'), resourceVersion } } : merged;
}
