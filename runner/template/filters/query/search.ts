import { compile } from '@jmespath-community/jmespath';
import { TextCache } from '../../../../modules/values/cache.ts';
import { equals } from '../../../../modules/values/equality.ts';
import { InputError, messageOf } from '../../../../modules/values/errors.ts';
import { parseValue } from '../../../../modules/values/json-parse.ts';
import { isDict, isTruthy, type Value } from '../../../../modules/values/value.ts';
import { compare } from '../../operators/compare.ts';
import { slice } from '../../operators/sequence.ts';
import type { Filter } from '../../plugins.ts';
import { REQUIRED, withSignature } from '../../signature.ts';
import { textOf } from '../arguments.ts';
import { flatten } from '../lists.ts';
import { callFunction, type Query, typeOf } from './functions.ts';

type Node = ReturnType<typeof compile>;

const QUOTED = /"(?:[^"\\]|\\.)*"|'((?:[^'\\]|\\.)*)'|`((?:[^`\\]|\\.)*)`/gs;
const ORDERS = { LT: [-1], LTE: [-1, 0], GT: [1], GTE: [0, 1] };
const queries = new TextCache<Query>(64_000);

/** The library parses. Its interpreter would lose floats, long integers and key order, so the tree is run here. */
export const jsonQuery: Filter = withSignature({ expr: REQUIRED }, (input, { expr }) => {
  const text = textOf(expr, 'the query');
  const query = queries.get(text) ?? queries.set(text, parse(text));
  return query(input);
});

function parse(text: string): Query {
  // The parser sees each literal as its number in this list.
  const literals: Value[] = [];
  const numbered = text.replace(QUOTED, (written, raw?: string, json?: string) => {
    const literal = raw?.replaceAll("\\'", "'") ?? (json === undefined ? undefined : readLiteral(json));
    return literal === undefined ? written : `\`${literals.push(literal) - 1}\``;
  });
  try {
    return build(compile(numbered), literals);
  } catch (error) {
    throw new InputError(`Bad JMESPath expression '${text}': ${messageOf(error)}`);
  }
}

/** What is not JSON between backticks is a string, as in the first version of JMESPath. */
function readLiteral(written: string): Value {
  const text = written.replaceAll('\\`', '`');
  try {
    return parseValue(text);
  } catch {
    return parseValue(`"${text.trimStart()}"`, 'the literal');
  }
}

function build(node: Node, literals: readonly Value[]): Query {
  const sub = (child: Node): Query => build(child, literals);
  switch (node.type) {
    case 'Identity':
    case 'Current':
      return (value) => value;
    case 'Literal':
      return () => literals[Number(node.value)] ?? null;
    case 'Field':
      return (value) => (isDict(value) ? (value.get(node.name) ?? null) : null);
    case 'Index':
      return onList((list) => list.at(node.value) ?? null);
    case 'Slice':
      return onList((list) => slice(list, node.start, node.stop, node.step));
    case 'Flatten':
      return chain(
        sub(node.child),
        onList((list) => flatten(list, 1, false)),
      );
    case 'Subexpression':
    case 'IndexExpression':
    case 'Pipe':
      return chain(sub(node.left), sub(node.right));
    case 'Projection':
      return chain(sub(node.left), project(sub(node.right)));
    case 'ValueProjection':
      return chain(sub(node.left), (value) => (isDict(value) ? [...value.values()] : null), project(sub(node.right)));
    case 'FilterProjection': {
      const condition = sub(node.condition);
      const select = onList((list) => list.filter((item) => holds(condition(item))));
      return chain(sub(node.left), select, project(sub(node.right)));
    }
    case 'MultiSelectList': {
      const parts = node.children.map(sub);
      return (value) => (value === null ? null : parts.map((part) => part(value)));
    }
    case 'MultiSelectHash': {
      const parts = node.children.map(({ name, value }) => ({ name, part: sub(value) }));
      return (value) => (value === null ? null : new Map(parts.map(({ name, part }) => [name, part(value)])));
    }
    case 'NotExpression':
      return chain(sub(node.child), (value) => !holds(value));
    case 'AndExpression':
    case 'OrExpression': {
      const [left, right] = [sub(node.left), sub(node.right)];
      return (value) => {
        const first = left(value);
        return holds(first) === (node.type === 'OrExpression') ? first : right(value);
      };
    }
    case 'Comparator': {
      const [left, right] = [sub(node.left), sub(node.right)];
      return (value) => comparison(node.name, left(value), right(value));
    }
    case 'Function': {
      const parts = node.children.map((child): ((value: Value) => Value | Query) => {
        if (child.type !== 'ExpressionReference') return sub(child);
        const reference = sub(child.child);
        return () => reference;
      });
      return (value) =>
        callFunction(
          node.name,
          parts.map((part) => part(value)),
        );
    }
    default:
      throw new InputError(`Ansible's JMESPath has no ${node.type} syntax; put a name with '-' in double quotes`);
  }
}

function chain(...steps: Query[]): Query {
  return (value) => steps.reduce((found, step) => step(found), value);
}

function onList(apply: (list: Value[]) => Value): Query {
  return (value) => (Array.isArray(value) ? apply(value) : null);
}

function project(each: Query): Query {
  return onList((list) => list.map(each).filter((item) => item !== null));
}

/** Zero is true in JMESPath. */
function holds(value: Value): boolean {
  return typeOf(value) === 'number' || isTruthy(value);
}

function comparison(operator: 'EQ' | 'NE' | keyof typeof ORDERS, left: Value, right: Value): Value {
  if (operator === 'EQ' || operator === 'NE') {
    return (
      ((typeof left === 'boolean') === (typeof right === 'boolean') && equals(left, right)) === (operator === 'EQ')
    );
  }
  const ordered = [left, right].every((value) => ['number', 'string'].includes(typeOf(value)));
  return ordered ? ORDERS[operator].includes(Math.sign(compare(left, right))) : null;
}
