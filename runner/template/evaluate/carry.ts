import { isDict, type Value } from '../../../modules/values/value.ts';
import { bare, hasMarks, MarkedText, marked, withMembers } from '../marked-text.ts';
import { markKey } from '../vault-keys.ts';
import { after, attempt, type Pending } from './pending.ts';
import { isContainer } from './settled.ts';

/**
 * Runs a plugin, which sees only strings, and marks again the texts of `given` that it has moved into its result.
 * Where such a text is also there without that mark, a second run on texts that differ tells which went where.
 * So a plugin with chance or side effects that passes texts on must keep their marks itself.
 */
export function carryingMarks(given: Value[], run: (given: Value[]) => Pending<Value>): Pending<Value> {
  const result = run(given.map(bare));
  if (!given.some((value) => value instanceof MarkedText || hasMarks(value))) return result;
  const [marks, plain] = [new Map<Value, MarkedText>(), new Set<Value>()];
  const collect = (value: Value): void => {
    if (typeof value === 'string') plain.add(value);
    else if (isContainer(value)) value.forEach(collect);
    else if (value instanceof MarkedText) {
      if ((marks.get(value.resolve()) ?? value) !== value) plain.add(value.resolve());
      marks.set(value.resolve(), value);
    }
    if (isDict(value)) for (const key of value.keys()) plain.add(key);
  };
  given.map(marked).forEach(collect);

  const labels = new Map<Value, MarkedText>();
  const label = (value: Value): Value => {
    if (!(value instanceof MarkedText)) return withMembers(value, label);
    labels.set(`${value.resolve()}\0${value}`, value);
    return `${value.resolve()}\0${value}`;
  };
  let isAmbiguous = false;
  /** `control` is what the second run has put in the same place. */
  const markOf = (value: Value, control: Value | undefined): MarkedText | undefined => {
    if (!marks.has(value) || control === value) return undefined;
    isAmbiguous ||= plain.has(value);
    const labelled = labels.get(control ?? null);
    return labelled?.resolve() === value ? labelled : marks.get(value);
  };
  const restore = (value: Value, control: Value | undefined): Value => {
    if (hasMarks(value)) return marked(value);
    if (!isContainer(value)) return markOf(value, control) ?? value;
    const entries = control && isContainer(control) ? [...control.entries()] : [];
    const controls = new Map(entries.map((entry) => [labels.get(entry[0])?.resolve() ?? entry[0], entry]));
    const restored = withMembers(value, (member, key) => restore(member, controls.get(key)?.[1]));
    for (const key of isDict(restored) ? restored.keys() : []) {
      const mark = markOf(key, controls.get(key)?.[0]);
      if (mark && isDict(restored) && (labels.has(controls.get(key)?.[0] ?? null) || !plain.has(key)))
        markKey(restored, mark);
    }
    return restored;
  };
  return after(result, (ready) => {
    const guess = restore(ready, undefined);
    if (!isAmbiguous) return guess;
    const secondRun = (): Pending<Value> => run(given.map(marked).map(label));
    return after(
      attempt(secondRun, () => null),
      (control) => restore(ready, control),
    );
  });
}
