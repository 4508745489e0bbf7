import { repr } from '../values/text.ts';
import { type Dict, dictOf, type Value } from '../values/value.ts';
import { Budget } from './budget.ts';
import { repeat } from './functions/repeat.ts';
import { strReplace } from './functions/replace.ts';
import { resolveTemplate } from './resolve.ts';
import type { Workspace } from './scope.ts';
import { asMap } from './shapes.ts';
import { RELEASE } from './versions.ts';

/** `str_replace` as the newest version of HOT defines it. */
export function strReplaceFilter(template: Value, params: Value): string {
  return strReplace(dictOf({ template, params }), workspace());
}

/** `repeat` as the newest version of HOT defines it. */
export function repeatFilter(template: Value, forEach: Value, permutations: Value): Value[] {
  return repeat(dictOf({ template, for_each: forEach, permutations }), workspace());
}

/** What the `heat_resolve` module returns as `resolved`. A null input is one that was not given. */
export function resolveFilter(
  template: Value,
  inputs: Readonly<Record<string, Value>>,
  warn: (message: string) => void,
): Dict {
  const names = ['parameters', 'files', 'attributes', 'resource_ids', 'facade'].filter((name) => inputs[name]);
  const maps = Object.fromEntries(names.map((name) => [name, asMap(inputs[name], name)]));
  return resolveTemplate(template, { ...maps, environment: inputs.environment }, warn);
}

function workspace(): Workspace {
  return { version: RELEASE.wallaby, budget: new Budget(), quote: repr };
}
