import { localTime, timeAt } from '../../modules/values/clock.ts';
import { InputError } from '../../modules/values/errors.ts';
import { strftime } from '../../modules/values/strftime.ts';
import { str } from '../../modules/values/text.ts';
import { isTruthy, Range, tuple, type Value } from '../../modules/values/value.ts';
import { zoneOf } from '../../modules/values/zone.ts';
import { DeferredDict } from './authored.ts';
import { after } from './evaluate/pending.ts';
import { checkItemCount } from './limits.ts';
import { callLookup } from './lookup.ts';
import { buildDict } from './methods/dict.ts';
import { cycled } from './objects/loop.ts';
import { type Call, Callable, Holder, Namespace } from './objects/object.ts';
import { omitText } from './older/omit.ts';
import { add, multiply } from './operators/arithmetic.ts';
import { integer } from './operators/sequence.ts';
import type { Named, PluginContext, TemplateSurroundings, Variables } from './plugins.ts';
import { bind } from './signature.ts';
import { OMIT, Undefined } from './undefined.ts';

type Global = (surroundings: TemplateSurroundings) => Value;

/** The names that every template has, unless a variable hides them. */
export const GLOBALS: ReadonlyMap<string, Global> = new Map<string, Global>([
  ['omit', (surroundings) => (surroundings.settings.ansibleVersion === '2.18' ? omitText(surroundings) : OMIT)],
  // A template with blocks has its own.
  ['self', () => new Holder('TemplateReference', () => undefined)],
  ['vars', ({ variables }) => new AllVariables(variables)],
  ['range', callable(range)],
  ['dict', callable((args, named, { values }) => buildDict(args, named, values), false, true)],
  [
    'namespace',
    callable(
      (args, named, { values }) => after(buildDict(args, named, values), (dict) => new Namespace(dict)),
      false,
      true,
    ),
  ],
  ['cycler', callable(cycler, false, true)],
  ['joiner', callable(joiner)],
  ['lipsum', callable(async (args, named) => (await import('./lipsum.ts')).lipsum(args, named))],
  ['now', callable(now)],
  ['undef', callable(undef)],
  ['lookup', callable((args, named, context) => callLookup(args, named, context, false), true, true)],
  ['query', callable((args, named, context) => callLookup(args, named, context, true), true, true)],
  ['q', callable((args, named, context) => callLookup(args, named, context, true), true, true)],
]);

class AllVariables extends DeferredDict {
  constructor(private readonly variables: Variables) {
    super();
  }

  keys(): Iterable<string> {
    return this.variables.names();
  }

  get(name: string): Value | undefined {
    return this.variables.get(name);
  }

  toString(): string {
    return '<vars>';
  }
}

function callable(call: Call, takesUndefined = false, keepsMarks = false): Global {
  const value = new Callable(call, takesUndefined, keepsMarks);
  return () => value;
}

function range(args: Value[], named: Named): Value {
  if (args.length === 0 || args.length > 3 || named.size > 0)
    throw new InputError('range takes 1 to 3 positional arguments');
  const bounds = args.length === 1 ? [0, ...args] : args;
  const [start = 0, stop = 0, step = 1] = bounds.map(integer);
  if (step === 0) throw new InputError('range() arg 3 must not be zero');
  const count = Math.max(Math.ceil((stop - start) / step), 0);
  checkItemCount(count);
  const isSmall = Number.isSafeInteger(start) && Number.isSafeInteger(stop);
  const items = new Range();
  items.bounds = args.length === 3 && step !== 1 ? bounds : bounds.slice(0, 2);
  for (let index = 0; index < count; index++) {
    items.push(isSmall ? start + index * step : add(bounds[0] ?? 0, multiply(index, bounds[2] ?? 1)));
  }
  return items;
}

function cycler(items: Value[]): Value {
  let position = 0;
  cycled(items, position);
  const attributes = new Map<string, () => Value>([
    ['items', () => tuple(items)],
    ['pos', () => position % items.length],
    ['current', () => cycled(items, position)],
    ['next', () => new Callable(() => cycled(items, position++))],
    [
      'reset',
      () =>
        new Callable(() => {
          position = 0;
          return null;
        }),
    ],
  ]);
  return new Holder('Cycler', (name) => attributes.get(name)?.());
}

function joiner(args: Value[], named: Named): Value {
  const { sep } = bind({ sep: ', ' }, args, named);
  let calls = 0;
  return new Callable(() => (calls++ === 0 ? '' : sep));
}

function now(args: Value[], named: Named, { surroundings }: PluginContext): Value {
  const { utc, fmt } = bind({ utc: false, fmt: null }, args, named);
  const zone = zoneOf(surroundings.env);
  const time = isTruthy(utc) ? timeAt(Date.now() * 1000) : localTime(Date.now(), zone);
  return isTruthy(fmt) ? strftime(str(fmt), time, zone) : time;
}

function undef(args: Value[], named: Named): Value {
  const { hint } = bind({ hint: null }, args, named);
  return new Undefined(isTruthy(hint) ? str(hint) : 'Mandatory variable: it is undef(), and nothing has overridden it');
}
