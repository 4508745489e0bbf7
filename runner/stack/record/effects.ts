import { same } from '../../../modules/kubernetes/model/compare.ts';
import { isRelease, keyOf, referenceOf } from '../reference.ts';
import type { Effect, Intent, Line, Member, Result } from './format.ts';

/** The net effect of a journal on each object, in the order to take back from the end. `members` are kept in step. */
export function effectsOf(lines: readonly Line[], members: Map<string, Member>): Effect[] {
  const results = new Map(lines.flatMap((line) => ('result' in line ? [[line.result, line] as const] : [])));
  const effects = new Map<string, Effect>();
  /** What the run deleted, though the stack did not own it. Its successor was there before too. */
  const foreign = new Set<string>();
  const gone = new Set<string>();
  for (const intent of lines.filter((line) => 'intent' in line)) {
    const result = results.get(intent.intent);
    if (!result?.uid || (intent.verb === 'update' && !isRelease(intent) && same(intent.before, result.after))) continue;
    const { uid } = result;
    const { wasReady, helm, verb, site, task } = intent;
    const reference = { ...referenceOf(intent), name: intent.name || (result.after?.metadata.name ?? '') };
    const key = keyOf(reference);
    const id = `${key} ${uid}`;
    // A delete whose answer was lost may have been sent again.
    if (gone.has(id)) continue;
    const effect = effects.get(id) ?? { ...reference, uid, edits: [], wasReady, helm };
    (isRelease(intent) ? addRevision : addWrite)(effect, intent, result);
    // A deletion goes back before the earlier writes to other objects do.
    if (verb === 'delete') effects.delete(id);
    if (!isVoid(effect, intent)) effects.set(id, effect);

    const member = members.get(key)?.uid === uid ? members.get(key) : undefined;
    if (verb === 'create') {
      members.delete(key);
      members.set(key, {
        ...reference,
        uid,
        owned: !foreign.has(key),
        sites: site ? [site] : [],
        task,
        content: result.after,
        helm,
      });
    } else if (verb === 'delete') {
      effect.member = member && { ...member, content: undefined };
      if (!isRelease(intent)) gone.add(id);
      if (!member?.owned) foreign.add(key);
      if (member) members.delete(key);
    } else if (member && !intent.subresource) member.content = result.after;
  }
  return [...effects.values()];
}

/** `2 created, 1 updated` */
export function summarize(effects: readonly Effect[]): string {
  const verbs = effects.map(verbOf);
  const counts = (['created', 'updated', 'deleted'] as const).map((verb) => [
    verbs.filter((one) => one === verb).length,
    verb,
  ]);
  return counts.flatMap(([count, verb]) => (count ? `${count} ${verb}` : [])).join(', ') || 'no change';
}

export function lastingOf(lines: readonly Line[]): string[] {
  return lines.flatMap((line) => ('lasting' in line ? line.lasting : []));
}

export function verbOf({ created, deleted, revisions }: Effect): 'created' | 'updated' | 'deleted' {
  if (revisions ? revisions.before === undefined : created) return 'created';
  return (revisions ? revisions.after === undefined : deleted) ? 'deleted' : 'updated';
}

function addWrite(effect: Effect, { verb, before, subresource, wasFinished }: Intent, { after }: Result): void {
  if (verb === 'delete') Object.assign(effect, { deleted: before, wasFinished });
  else if (verb === 'create' || (effect.created && !subresource)) effect.created = after;
  else if (before && after && !effect.created) effect.edits.push({ before, after, subresource });
}

function addRevision(effect: Effect, { revision }: Intent, result: Result): void {
  effect.revisions ??= { before: revision?.installed ? revision.number : undefined };
  effect.revisions.after = result.revision;
  effect.revisions.kept = revision?.kept;
}

/** The run both made it and removed it. */
function isVoid({ created, revisions }: Effect, { verb }: Intent): boolean {
  return verb === 'delete' && (revisions ? revisions.before === undefined : created !== undefined);
}
