import { InputError } from '../../values/errors.ts';
import { isDict, type Value } from '../../values/value.ts';
import { type Budget, VALUE_SIZE } from '../budget.ts';
import type { Workspace } from '../scope.ts';
import { asList, asMap, asText } from '../shapes.ts';
import { RELEASE } from '../versions.ts';
import { asPlaceholder } from './replace.ts';

/** The most copies that one `repeat` may make. */
const MAX_COPIES = 100_000;

type Binding = readonly [placeholder: string, item: Value];

/** A copy of the template for each combination of items. The first key of `for_each` is the outermost loop. */
export function repeat(args: Value, { version, budget }: Workspace): Value[] {
  const map = asMap(args, 'the argument');
  const template = map.get('template');
  if (template === undefined) throw new InputError('template is missing');
  const permutations = version < RELEASE.pike || (map.has('permutations') ? map.get('permutations') : true);
  if (typeof permutations !== 'boolean') throw new InputError('permutations must be true or false');
  const loops = [...asMap(map.get('for_each'), 'for_each')].map(([key, items]) => {
    const byKey = isDict(items) && permutations && version >= RELEASE.newton;
    const list = byKey ? [...items.keys()] : asList(items ?? [], 'each value of for_each');
    return { placeholder: asPlaceholder(key), list, given: items !== null };
  });
  if (loops.length === 0) throw new InputError('for_each is empty');
  const lengths = loops.map(({ list }) => list.length);
  if (!permutations && new Set(lengths.filter((_, index) => loops[index]?.given)).size > 1) {
    throw new InputError('without permutations, the lists of for_each must have the same length');
  }
  const count = lengths.includes(0) ? 0 : lengths.reduce((a, b) => (permutations ? a * b : a));
  if (count > MAX_COPIES) throw new InputError(`${count} copies are more than the limit of ${MAX_COPIES}`);
  return Array.from({ length: count }, (_, copy) => {
    let stride = count;
    const bindings = loops.map(({ placeholder, list }): Binding => {
      stride = permutations ? stride / list.length : 1;
      return [placeholder, list[Math.floor(copy / stride) % list.length] ?? null];
    });
    budget.spend(bindings.length);
    return stamp(template, bindings, budget);
  });
}

function stamp(template: Value, bindings: readonly Binding[], budget: Budget): Value {
  budget.spend(VALUE_SIZE);
  const copy = (part: Value): Value => stamp(part, bindings, budget);
  if (Array.isArray(template)) return template.map(copy);
  if (isDict(template)) return new Map([...template].map(([key, item]) => [copy(key), copy(item)]));
  if (typeof template !== 'string') return template;
  budget.spend(template.length + bindings.length);
  return bindings.reduce((text, [placeholder, item]) => {
    const replacement = asText(item, 'each item of for_each');
    return text.includes(placeholder) ? budget.join(text.split(placeholder), replacement) : text;
  }, template);
}
