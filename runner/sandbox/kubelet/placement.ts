import type { Labels, Node, Pod, Requirement, Taint, Term } from './objects.ts';

const CORDON: Taint = { key: 'node.kubernetes.io/unschedulable', effect: 'NoSchedule' };

/** Why a pod cannot go to a node, if it cannot. */
export function obstacle(pod: Pod, node: Node): string | undefined {
  if (node.spec.unschedulable && !tolerates(pod, CORDON)) return 'the node is cordoned';
  const taint = node.spec.taints?.find((taint) => taint.effect !== 'PreferNoSchedule' && !tolerates(pod, taint));
  if (taint) return `the pod does not tolerate the taint ${taint.key}`;
  const selector = Object.entries(pod.spec.nodeSelector ?? {});
  const unmet = selector.find(([key, value]) => node.metadata.labels?.[key] !== value);
  if (unmet) return `the node lacks the label ${unmet.join('=')} of the pod's node selector`;
  const terms = pod.spec.affinity?.nodeAffinity?.requiredDuringSchedulingIgnoredDuringExecution?.nodeSelectorTerms;
  return terms?.some((term) => meetsTerm(node, term)) === false
    ? "the node does not match the pod's affinity"
    : undefined;
}

function tolerates(pod: Pod, taint: Taint): boolean {
  return (pod.spec.tolerations ?? []).some(
    ({ key, effect, operator, value }) =>
      (!key || key === taint.key) &&
      (!effect || effect === taint.effect) &&
      (operator === 'Exists' || value === taint.value),
  );
}

function meetsTerm({ metadata }: Node, { matchExpressions = [], matchFields = [] }: Term): boolean {
  return (
    matchExpressions.length + matchFields.length > 0 &&
    meetsAll(metadata.labels ?? {}, matchExpressions) &&
    meetsAll({ 'metadata.name': metadata.name }, matchFields)
  );
}

const OPERATORS: Readonly<Record<string, (found: string | undefined, values: readonly string[]) => boolean>> = {
  In: (found, values) => values.some((value) => value === found),
  NotIn: (found, values) => values.every((value) => value !== found),
  Exists: (found) => found !== undefined,
  DoesNotExist: (found) => found === undefined,
  Gt: (found, [bound]) => Number(found) > Number(bound),
  Lt: (found, [bound]) => Number(found) < Number(bound),
};

function meetsAll(labels: Labels, requirements: readonly Requirement[]): boolean {
  return requirements.every(({ key, operator, values = [] }) => OPERATORS[operator]?.(labels[key], values));
}
