import { Bytes } from '../../../modules/values/bytes.ts';
import { compareText } from '../../../modules/values/equality.ts';
import { repr } from '../../../modules/values/text.ts';
import { isDict, type Value } from '../../../modules/values/value.ts';
import { after, attempt } from '../evaluate/pending.ts';
import { isContainer } from '../evaluate/settled.ts';
import type { Filter } from '../plugins.ts';
import { BLANK, toUndefined, Undefined, UndefinedError } from '../undefined.ts';
import { olderTypeName } from './type-names.ts';

type Change = (plugin: Filter) => Filter;

/** 2.18 renders a variable whole, so one undefined member makes it undefined. */
const judgingWhole: Change = (plugin) =>
  like(plugin, (input, args, named, context) => {
    const recover = (error: unknown): Value => (error instanceof UndefinedError ? toUndefined(error) : input);
    const whole = isContainer(input) ? attempt(() => context.values.force(input), recover) : input;
    return after(whole, (value) =>
      plugin(value === BLANK ? new Undefined('the inline `if` has no `else`') : value, args, named, context),
    );
  });

const forUndefined =
  (answer: () => Value): Change =>
  (plugin) => {
    const changed = like(plugin, (input, args, named, context) => {
      if (input instanceof Undefined) return answer();
      const missing = !plugin.takesUndefined && args.find((value) => value instanceof Undefined);
      return missing || plugin(input, args, named, context);
    });
    return Object.assign(changed, { takesUndefined: true });
  };

const passingNone: Change =
  (plugin) =>
  (input, ...rest) =>
    input === null ? null : plugin(input, ...rest);

const givingText: Change = (plugin) =>
  like(plugin, (...call) =>
    after(plugin(...call), (result) => (result instanceof Bytes ? result.serialize() : result)),
  );

const namingOlder: Change = (plugin) =>
  like(plugin, (input, args, named, context) =>
    typeof input === 'string' ? olderTypeName(input, context.surroundings) : plugin(input, args, named, context),
  );

const TYPE_TESTS = 'none boolean true false integer float number string mapping sequence escaped sameas'.split(' ');

const CHANGES = {
  filter: new Map<string, Change>([
    ['default', judgingWhole],
    ['d', judgingWhole],
    ['mandatory', judgingWhole],
    ['items', forUndefined(() => [])],
    ['type_debug', (plugin) => judgingWhole(forUndefined(() => 'AnsibleUndefined')(namingOlder(plugin)))],
    ['from_yaml_all', passingNone],
    ['to_yaml', givingText],
    ['to_nice_yaml', givingText],
    ['bool', passingNone],
    [
      'pprint',
      (plugin) =>
        (input, ...rest) =>
          plugin(withSortedKeys(input), ...rest),
    ],
  ]),
  test: new Map<string, Change>([
    ['defined', judgingWhole],
    ['undefined', judgingWhole],
    ['callable', forUndefined(() => true)],
    ...TYPE_TESTS.map((name): [string, Change] => [name, (plugin) => judgingWhole(forUndefined(() => false)(plugin))]),
  ]),
};

const changed = new WeakMap<Filter, Filter>();

/** A filter or test as Ansible 2.18 has it. */
export function olderPlugin(kind: 'filter' | 'test', name: string, plugin: Filter): Filter {
  const change = CHANGES[kind].get(name.includes('.') ? name.replace(/^ansible\.(builtin|legacy)\./, '') : name);
  if (!change) return plugin;
  const older = changed.get(plugin) ?? change(plugin);
  changed.set(plugin, older);
  return older;
}

function like({ lazy = false, keepsMarks = false, takesUndefined = false }: Filter, plugin: Filter): Filter {
  return Object.assign(plugin, { lazy, keepsMarks, takesUndefined });
}

function withSortedKeys(value: Value): Value {
  if (!isDict(value)) return Array.isArray(value) ? value.map(withSortedKeys) : value;
  const order = (key: Value): string => (typeof key === 'string' ? key : ` ${repr(key)}`);
  const entries = [...value].sort(([a], [b]) => compareText(order(a), order(b)));
  return new Map(entries.map(([key, item]) => [key, withSortedKeys(item)]));
}
