import type { Api } from '../../../modules/kubernetes/client/cluster.ts';
import { isKubeObject, type KubeObject, objectsAt, textAt } from '../../../modules/kubernetes/model/object.ts';
import { deleteExisting } from '../../../modules/kubernetes/objects/delete.ts';
import { patchTo, updateObject } from '../../../modules/kubernetes/objects/update.ts';
import { messageOf } from '../../../modules/values/errors.ts';
import { editsSince } from '../edits.ts';
import { describePath, reverted } from '../fields.ts';
import { inOrder } from '../order.ts';
import { guardedKind, keptBy, takenOver } from '../prune/guards.ts';
import { firstHeld } from '../prune/holdings.ts';
import { claimsOfOthers } from '../prune/others.ts';
import { WITH_DEPENDENTS } from '../prune/prune.ts';
import { verbOf } from '../record/effects.ts';
import type { Alteration, Effect } from '../record/format.ts';
import { describe, isNamespace, isRelease, keyOf, kindKey } from '../reference.ts';
import { recreate } from './recreate.ts';
import { takeBackRelease } from './release.ts';
import { Reversal, type ReversalOptions } from './reversal.ts';

/** Takes a run's effects back, the last first, and goes on after a failure. It names what is `lasting`. */
export async function takeBack(
  effects: readonly Effect[],
  lasting: readonly string[],
  options: ReversalOptions,
): Promise<Reversal> {
  const { stack, context } = options;
  const reversal = new Reversal(options);
  const created = effects.filter((effect) => verbOf(effect) === 'created');
  const subjects = created.map((effect) => ({ ...effect, uid: reversal.current(effect.uid) }));
  const claimOf = stack && created.length > 0 ? await claimsOfOthers(stack, subjects, context.warn) : undefined;
  const sortOf = (effect: Effect): string => `${kindKey(effect)} ${verbOf(effect)}`;
  await inOrder(effects.toReversed(), sortOf, async (stored) => {
    context.signal.throwIfAborted();
    const effect = asItStands(stored, reversal);
    try {
      if (!context.checkMode) stack?.requireLease();
      await (isRelease(effect) ? takeBackRelease : takeBackObject)(effect, reversal, claimOf?.(effect));
    } catch (error) {
      context.signal.throwIfAborted();
      reversal.fail(`Could not take back the change to ${describe(effect)}. ${messageOf(error)}`);
    }
  });
  for (const what of lasting) reversal.lost(what);
  return reversal;
}

/** An earlier undo may have made the object again, with a new UID and whatever the server derives from that. */
function asItStands(effect: Effect, reversal: Reversal): Effect {
  const uid = reversal.current(effect.uid);
  const remade = uid === effect.uid ? undefined : reversal.stack?.members.get(keyOf(effect))?.content;
  return { ...effect, uid, created: effect.created && (remade ?? effect.created) };
}

async function takeBackObject(effect: Effect, reversal: Reversal, claim: string | undefined): Promise<void> {
  const { created, deleted, edits, uid } = effect;
  if (deleted)
    return recreate(
      effect,
      withoutEdits(
        deleted,
        edits.filter(({ subresource }) => !subresource),
        () => {},
      ),
      reversal,
    );
  const api = await reversal.clusters.api(effect, reversal.context);
  const live = await api?.get(effect);
  const stands = api && live && live.metadata.uid === uid && !live.metadata.deletionTimestamp;
  if (stands) return created ? remove(effect, api, live, reversal, claim) : restore(effect, api, live, reversal);
  if (created) reversal.forget(effect);
  if (live && live.metadata.uid !== uid) reversal.spare(effect, 'its UID has changed, so someone else made this one');
  else if (!created) reversal.warn(`${describe(effect)} cannot go back: someone has deleted it since.`);
}

async function remove(
  effect: Effect,
  api: Api,
  live: KubeObject,
  reversal: Reversal,
  claim: string | undefined,
): Promise<void> {
  const reason = keptBy(live) ?? claim ?? (await lossWith(effect, api, live, reversal));
  if (reason) return reversal.spare(effect, reason);
  await deleteExisting(api, live, WITH_DEPENDENTS);
  reversal.forget(effect);
  reversal.did('deleted', effect);
  if (/^PersistentVolume/.test(live.kind)) reversal.lost(`any data in ${describe(effect)}, which is now deleted`);
}

/** What others would lose with an object that the run created. */
async function lossWith(effect: Effect, api: Api, live: KubeObject, reversal: Reversal): Promise<string | undefined> {
  const kind = guardedKind(live);
  if (isNamespace(live) || kind === 'CustomResourceDefinition') {
    const held = await firstHeld(api.cluster, live, reversal.removed).catch(
      (error) => `what could not be listed (${messageOf(error)})`,
    );
    if (held) return `${held} would go with it`;
  }
  // Just after the run, nobody has had time to rely on it.
  if (reversal.isImmediate) return undefined;
  if (kind && /^(?:Bound|Released)$/.test(textAt(live, 'status.phase') ?? '') && !reversal.kinds.has(kind)) {
    return `it may hold data, and goes only with --prune-kind ${kind}`;
  }
  const isOwnerGone = objectsAt(live, 'metadata.ownerReferences').some(({ uid }) => reversal.removed.has(String(uid)));
  const takeover = !isOwnerGone && takenOver(effect.created, live);
  if (takeover) return takeover;
  const edits = effect.created && !kind ? editsSince(effect.created, live, api.type) : [];
  const [edit] = edits.filter(({ path }) => path[0] !== 'metadata' && path[0] !== 'status');
  return edit && `someone has changed ${describePath(edit.path)} since`;
}

async function restore(effect: Effect, api: Api, found: KubeObject, reversal: Reversal): Promise<void> {
  const stayed = new Set<string>();
  let [live, changed] = [found, false];
  for (const subresource of new Set(effect.edits.map((edit) => edit.subresource))) {
    const edits = effect.edits.filter((edit) => edit.subresource === subresource);
    const outcome = await updateObject(api, effect, { live, subresource }, (round) =>
      patchTo(
        api,
        round.live,
        withoutEdits(round.live, edits, (path) => stayed.add(path)),
        { subresource },
      ),
    );
    live = outcome.after;
    changed ||= outcome.changed;
  }
  for (const path of stayed) reversal.warn(`${describe(effect)}: ${path} stays, since someone else has changed it.`);
  const member = reversal.stack?.members.get(keyOf(effect));
  if (member?.content)
    member.content = withoutEdits(
      member.content,
      effect.edits.filter((edit) => !edit.subresource),
      () => {},
    );
  if (!changed) return;
  reversal.did('restored', effect);
  reversal.await(effect, api, live);
}

function withoutEdits(object: KubeObject, edits: readonly Alteration[], stays: (path: string) => void): KubeObject {
  return edits.reduceRight((live, { before, after }) => {
    const earlier = reverted(live, before, after, (path) => stays(describePath(path)));
    return isKubeObject(earlier) ? earlier : live;
  }, object);
}
