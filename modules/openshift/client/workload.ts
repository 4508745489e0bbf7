import { type KubeObject, objectAt, objectsAt } from '../../kubernetes/model/object.ts';
import { InputError } from '../../values/errors.ts';
import type { JsonObject } from '../../values/json.ts';

const POD_SPECS = ['spec.template.spec', 'spec.jobTemplate.spec.template.spec', 'spec'];

/** A workload's pod spec and its first container, as parts of the object itself. */
export function podOf(workload: KubeObject): { pod: JsonObject; container: JsonObject } {
  for (const path of POD_SPECS) {
    const pod = objectAt(workload, path);
    const [container] = objectsAt(pod, 'containers');
    if (container) return { pod, container };
  }
  throw new InputError(`${workload.kind} ${workload.metadata.name} has no containers`);
}

/** Puts an item in the place of the first of its name, or at the end. Repeats of the name go. */
export function putNamed(holder: JsonObject, list: string, item: JsonObject): void {
  const items = objectsAt(holder, list);
  const first = items.findIndex(({ name }) => name === item.name);
  const others = items.filter(({ name }) => name !== item.name);
  holder[list] = others.toSpliced(first < 0 ? others.length : first, 0, item);
}

export function removeNamed(holder: JsonObject, list: string, names: readonly unknown[]): void {
  const items = objectsAt(holder, list);
  const kept = items.filter(({ name }) => !names.includes(name));
  if (kept.length < items.length) holder[list] = kept;
}
