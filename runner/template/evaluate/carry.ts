import { isDict, type Value } from '../../../modules/values/value.ts';
import { hasMarks, MarkedText, marked, withMembers } from '../marked-text.ts';
import { itemOf } from '../operators/sequence.ts';
import { after, attempt, type Pending } from './pending.ts';
import { isContainer } from './settled.ts';

/**
 * Runs a plugin, which sees only strings, and marks again the members of `given` that it has moved into its result.
 * Where an equal text is also there without that mark, a second run on texts that differ tells which went where.
 */
export function carryingMarks(given: Value[], run: (given: Value[]) => Pending<Value>): Pending<Value> {
  const result = run(given);
  if (!given.some(hasMarks)) return result;
  const [marks, labels, plain] = [new Map<Value, MarkedText>(), new Map<Value, MarkedText>(), new Set<Value>()];
  const label = (value: Value): Value => {
    if (isDict(value)) for (const key of value.keys()) plain.add(key);
    if (typeof value === 'string') plain.add(value);
    if (!(value instanceof MarkedText)) return withMembers(value, label);
    const text = value.resolve();
    if ((marks.get(text) ?? value) !== value) plain.add(text);
    marks.set(text, value);
    labels.set(`${text}\0${value}`, value);
    return `${text}\0${value}`;
  };
  const labelled = given.map((value) => label(marked(value)));
  const restore = (value: Value, control: Value | undefined): Value => {
    const labelledHere = labels.get(control ?? null);
    if (labelledHere?.resolve() === value) return labelledHere;
    if (typeof value === 'string') return control === value ? value : (marks.get(value) ?? value);
    if (hasMarks(value)) return marked(value);
    return withMembers(value, (member, key) =>
      restore(member, control && isContainer(control) ? itemOf(control, key) : null),
    );
  };
  const isAmbiguous = [...marks.keys()].some((text) => plain.has(text));
  const secondRun = (): Pending<Value> => run(labelled);
  return after(result, (ready) =>
    after(isAmbiguous ? attempt(secondRun, () => null) : null, (control) => restore(ready, control)),
  );
}
