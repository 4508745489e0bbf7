import { typeName, type Value } from '../../modules/values/value.ts';
import type { Expression } from '../template/syntax/tree.ts';
import { isDynamic } from './arguments.ts';
import type { Names } from './names.ts';

const byName = (groups: Record<string, string>): Map<string, string> =>
  new Map(Object.entries(groups).flatMap(([type, names]) => names.split(' ').map((name) => [name, type] as const)));

const FILTERS = byName({
  int: 'length count int',
  float: 'float',
  str: 'string trim lower upper join replace regex_replace regex_search b64decode basename',
  list: 'list select selectattr reject rejectattr map intersect difference union unique flatten regex_findall split dict2items',
});
/** The keys of modules' results, and methods. */
const MEMBERS = byName({
  int: 'rc find count',
  str: 'stdout stderr strip',
  list: 'resources results stdout_lines stderr_lines',
});

/** The type that a condition surely can have in place of a boolean, if there is one. */
export function nonBooleanType(expression: Expression, names: Names): string | undefined {
  const typeOf = (inner: Expression | undefined): string | undefined => inner && nonBooleanType(inner, names);
  switch (expression.kind) {
    case 'constant':
      return literalType(expression.value);
    case 'name': {
      const types = names.valuesOf(expression.name).map(literalType);
      return types.includes(undefined) ? undefined : types[0];
    }
    case 'attribute':
      return MEMBERS.get(expression.name);
    case 'call':
      return typeOf(expression.callee.kind === 'attribute' ? expression.callee : undefined);
    case 'filter': {
      const name = expression.plugin.name.replace(/^ansible\.builtin\./, '');
      if (name !== 'default' && name !== 'd') return FILTERS.get(name);
      return typeOf(expression.input) ?? typeOf(expression.plugin.args.positional[0]);
    }
    case 'logic':
      return typeOf(expression.right) ?? typeOf(expression.left);
    case 'choice':
      return typeOf(expression.yes) ?? typeOf(expression.no);
    case 'list':
    case 'tuple':
    case 'dict':
      return expression.kind;
    default:
      return undefined;
  }
}

/** A variable that is empty by default may be meant to be given a boolean. */
function literalType(value: Value | undefined): string | undefined {
  return value === undefined || value === null || typeof value === 'boolean' || isDynamic(value)
    ? undefined
    : typeName(value);
}
