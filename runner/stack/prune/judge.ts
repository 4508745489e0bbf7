import type { Api } from '../../../modules/kubernetes/client/cluster.ts';
import { type KubeObject, objectsAt } from '../../../modules/kubernetes/model/object.ts';
import { FAMILY, unused } from '../../../modules/kubernetes/objects/hashed-versions.ts';
import type { ModuleContext } from '../../../modules/sdk/module.ts';
import { messageOf } from '../../../modules/values/errors.ts';
import { inParallel } from '../../execute/pool.ts';
import { AT_ONCE } from '../order.ts';
import type { Member } from '../record/format.ts';
import { describe, isNamespace, isRelease } from '../reference.ts';
import { isInstalled, loadHelm, releaseAt } from '../releases.ts';
import type { Stack } from '../stack.ts';
import { guardedKind, keptBy, keptByManifest, takenOver } from './guards.ts';
import { firstHeld } from './holdings.ts';
import { claimsOfOthers } from './others.ts';

/** What is to become of a member that the playbook no longer states. */
export interface Verdict {
  readonly member: Member;
  /** Why it stays. */
  spared?: string | undefined;
  /** The stack has nothing more to do with it. */
  isOver?: boolean;
  /** It is spared because of a fault. */
  isUnchecked?: boolean;
  found?: { readonly api: Api; readonly live: KubeObject };
}

export interface Court {
  readonly stack: Stack;
  readonly context: ModuleContext;
  /** The guarded kinds that may go. */
  readonly kinds: ReadonlySet<string>;
  /** The members that the playbook still states. */
  readonly staying: readonly Member[];
  /** The record goes too. */
  readonly isFinal?: boolean;
}

const HASHED = /-[bcdfghkmt24-9]{10}$/;

/** Settles each verdict that is still open. Whatever cannot be looked into is spared. */
export async function judge(verdicts: readonly Verdict[], court: Court): Promise<void> {
  const open = (): Verdict[] => verdicts.filter(({ spared, isOver }) => !spared && !isOver);
  await inParallel(verdicts, AT_ONCE, (verdict) => cautiously([verdict], () => look(verdict, court)));
  if (open().length === 0) return;
  await cautiously(open(), async () => {
    const claimOf = await claimsOfOthers(
      court.stack,
      open().map(({ member }) => member),
      court.context.warn,
    );
    for (const verdict of open()) verdict.spared = claimOf(verdict.member);
  });
  spareOwners(verdicts, court);
  const leaving = (): Set<string> => new Set(open().map(({ member }) => member.uid));
  const hashed = open().filter(
    ({ member: { kind, name } }) => (kind === 'ConfigMap' || kind === 'Secret') && HASHED.test(name),
  );
  for (const cluster of new Set(hashed.map(({ member }) => member.cluster))) {
    const versions = hashed.filter(({ member }) => member.cluster === cluster);
    await cautiously(versions, () => spareUsed(versions, cluster, leaving(), court));
  }
  const holders = open().filter(({ member }) => isNamespace(member) || member.kind === 'CustomResourceDefinition');
  for (const verdict of holders) {
    await cautiously([verdict], async () => {
      const ending = court.isFinal && !verdict.member.cluster ? court.stack.address : undefined;
      const held = verdict.found && (await firstHeld(verdict.found.api.cluster, verdict.found.live, leaving(), ending));
      verdict.spared = held && `${held} would go with it`;
    });
  }
}

async function look(verdict: Verdict, { stack, context, kinds }: Court): Promise<void> {
  const { member } = verdict;
  let [uid, reason]: (string | undefined)[] = [];
  if (isRelease(member)) {
    const latest = await (await loadHelm()).latestRevision(releaseAt(member, stack.clusters, context));
    if (isInstalled(latest)) [uid, reason] = [latest.firstDeployed, keptByManifest(latest.manifest, kinds)];
  } else {
    const api = await stack.clusters.api(member, context);
    const live = await api?.get(member);
    if (api && live && !live.metadata.deletionTimestamp) {
      const kind = guardedKind(live);
      const guard = kind && !kinds.has(kind) ? `a ${kind} goes only with --prune-kind ${kind}` : undefined;
      [uid, reason] = [live.metadata.uid, keptBy(live) ?? takenOver(member.content, live) ?? guard];
      verdict.found = { api, live };
    }
  }
  if (uid === undefined) Object.assign(verdict, { isOver: true, spared: undefined });
  else if (uid !== member.uid)
    Object.assign(verdict, { isOver: true, spared: 'its UID has changed, so someone else made this one' });
  else if (!member.owned)
    Object.assign(verdict, { isOver: !verdict.spared, spared: 'it was there before the stack, and was not adopted' });
  else verdict.spared ??= reason;
}

/** Kubernetes deletes an object with its owner. */
function spareOwners(verdicts: readonly Verdict[], { staying }: Court): void {
  const byUid = new Map(verdicts.map((verdict) => [verdict.member.uid, verdict]));
  const kept = [
    ...staying.map((member) => ({ member, object: member.content })),
    ...verdicts.filter(({ spared }) => spared).map(({ member, found }) => ({ member, object: found?.live })),
  ];
  for (const { member, object } of kept) {
    for (const { uid } of objectsAt(object, 'metadata.ownerReferences')) {
      const owner = byUid.get(String(uid));
      if (!owner || owner.spared || owner.isOver) continue;
      owner.spared = `${describe(member)} would go with it`;
      kept.push({ member: owner.member, object: owner.found?.live });
    }
  }
}

async function spareUsed(
  versions: readonly Verdict[],
  cluster: string,
  leaving: Set<string>,
  court: Court,
): Promise<void> {
  const definitions = court.staying.flatMap((member) => (member.cluster === cluster && member.content) || []);
  const familyOf = ({ kind, metadata }: KubeObject): string | undefined =>
    metadata.labels?.[FAMILY] && `${kind} ${metadata.namespace} ${metadata.labels[FAMILY]}`;
  const families = new Set(definitions.flatMap((object) => familyOf(object) ?? []));
  const objects = versions.flatMap(({ found }) => found?.live ?? []);
  const [free] = await unused(court.stack.clusters.reach(cluster, court.context), [objects], definitions, leaving);
  const isFree = new Set(free);
  for (const verdict of versions) {
    const live = verdict.found?.live;
    if (!live || !isFree.has(live)) verdict.spared = 'it is a hashed version that is still in use';
    else if (families.has(familyOf(live) ?? '')) verdict.spared = 'keep_hashed looks after it';
  }
}

async function cautiously(verdicts: readonly Verdict[], work: () => Promise<void>): Promise<void> {
  try {
    await work();
  } catch (error) {
    const spared = `it could not be checked. ${messageOf(error)}`;
    for (const verdict of verdicts) Object.assign(verdict, { spared: verdict.spared ?? spared, isUnchecked: true });
  }
}
