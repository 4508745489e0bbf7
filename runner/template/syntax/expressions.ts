import type { Value } from '../../../modules/values/value.ts';
import type { PluginKind } from '../registry.ts';
import type { Cursor } from './cursor.ts';
import { numberValue } from './lexer.ts';
import type { Arguments, ArithmeticOperator, CompareOperator, Expression, PluginCall } from './tree.ts';

export const CONSTANTS: ReadonlyMap<string, Value> = new Map(
  Object.entries({ true: true, True: true, false: false, False: false, none: null, None: null }),
);
export const LOOKUP_FUNCTIONS: ReadonlySet<string> = new Set(['lookup', 'query', 'q']);

// Loosest first. All group to the left, even `**`.
const ARITHMETIC: readonly (readonly ArithmeticOperator[])[] = [['+', '-'], ['~'], ['*', '/', '//', '%'], ['**']];
const COMPARISONS: readonly CompareOperator[] = ['==', '!=', '<', '<=', '>', '>=', 'in'];
const NONE: Expression = { kind: 'constant', value: null };

/** Filters that take the name of another plugin, with its kind and position. */
const NAMING_FILTERS: ReadonlyMap<string, [PluginKind, number]> = new Map([
  ['map', ['filter', 0]],
  ['select', ['test', 0]],
  ['reject', ['test', 0]],
  ['selectattr', ['test', 1]],
  ['rejectattr', ['test', 1]],
]);

export function parseExpression(cursor: Cursor): Expression {
  return cursor.nested(() => {
    const references = cursor.references.length;
    let result = parseOr(cursor);
    while (cursor.take('if')) {
      const test = parseOr(cursor);
      result = { kind: 'choice', test, yes: result, no: cursor.take('else') ? parseExpression(cursor) : undefined };
      cursor.markConditional(references);
    }
    return result;
  });
}

/** One expression, or several that commas make a tuple. */
export function parseTuple(cursor: Cursor, parseItem = parseExpression): Expression {
  const first = parseItem(cursor);
  if (!cursor.at(',')) return first;
  const items = [first];
  while (cursor.take(',') && !['}}', '%}', ')', 'recursive'].some((end) => cursor.at(end))) {
    items.push(parseItem(cursor));
  }
  return { kind: 'tuple', items };
}

/** An expression that stops before `if`. */
export function parseOr(cursor: Cursor): Expression {
  let left = parseAnd(cursor);
  while (cursor.take('or')) left = { kind: 'logic', operator: 'or', left, right: parseAnd(cursor) };
  return left;
}

/** A filter's name and arguments, after its `|`. */
export function parseFilter(cursor: Cursor): PluginCall {
  const { offset } = cursor.token;
  const name = parsePluginName(cursor, 'filter');
  const args = cursor.take('(') ? parseArguments(cursor) : { positional: [], named: [] };
  const naming = NAMING_FILTERS.get(name.replace(/^ansible\.builtin\./, ''));
  if (naming) noteNamedPlugin(cursor, naming[0], args.positional[naming[1]], offset);
  return { name, args };
}

function parseAnd(cursor: Cursor): Expression {
  let left = parseNot(cursor);
  while (cursor.take('and')) left = { kind: 'logic', operator: 'and', left, right: parseNot(cursor) };
  return left;
}

function parseNot(cursor: Cursor): Expression {
  if (cursor.take('not')) return { kind: 'unary', operator: 'not', operand: cursor.nested(() => parseNot(cursor)) };
  const first = parseArithmetic(cursor, 0);
  const links: Expression<'compare'>['links'] = [];
  for (;;) {
    const negated = cursor.at('in', 1) && cursor.take('not');
    const operator = cursor.takeOneOf(COMPARISONS);
    if (!operator) return links.length > 0 ? { kind: 'compare', first, links } : first;
    links.push({ operator: negated ? 'not in' : operator, operand: parseArithmetic(cursor, 0) });
  }
}

function parseArithmetic(cursor: Cursor, level: number): Expression {
  const operators = ARITHMETIC[level];
  if (!operators) return parseFiltered(cursor);
  let left = parseArithmetic(cursor, level + 1);
  for (let operator = cursor.takeOneOf(operators); operator; operator = cursor.takeOneOf(operators)) {
    left = { kind: 'arithmetic', operator, left, right: parseArithmetic(cursor, level + 1) };
  }
  return left;
}

function parseFiltered(cursor: Cursor): Expression {
  let input = parseSigned(cursor);
  for (;;) {
    if (cursor.take('|')) input = { kind: 'filter', input, plugin: parseFilter(cursor) };
    else if (cursor.take('is')) input = parseTest(cursor, input);
    else if (cursor.take('(')) input = { kind: 'call', callee: input, args: parseArguments(cursor) };
    else return input;
  }
}

function parseTest(cursor: Cursor, input: Expression): Expression {
  const negated = cursor.take('not');
  const name = parsePluginName(cursor, 'test');
  let args: Arguments = { positional: [], named: [] };
  if (cursor.at('is')) cursor.fail('You cannot chain multiple tests with is');
  if (cursor.take('(')) args = parseArguments(cursor);
  else if (startsTestArgument(cursor)) args.positional.push(cursor.nested(() => parsePostfix(cursor)));
  const test: Expression = { kind: 'test', input, plugin: { name, args } };
  return negated ? { kind: 'unary', operator: 'not', operand: test } : test;
}

function startsTestArgument(cursor: Cursor): boolean {
  const { kind, text } = cursor.token;
  if (kind === 'name') return !['else', 'or', 'and'].includes(text);
  return kind === 'string' || kind === 'number' || cursor.at('[') || cursor.at('{');
}

function parseSigned(cursor: Cursor): Expression {
  const operator = cursor.takeOneOf(['-', '+']);
  if (!operator) return parsePostfix(cursor);
  return { kind: 'unary', operator, operand: cursor.nested(() => parseSigned(cursor)) };
}

function parsePostfix(cursor: Cursor): Expression {
  let owner = parsePrimary(cursor);
  for (;;) {
    const { offset } = cursor.token;
    if (cursor.take('.')) owner = parseAttribute(cursor, owner, offset);
    else if (cursor.take('[')) owner = parseSubscript(cursor, owner, offset);
    else if (cursor.take('(')) {
      const args = parseArguments(cursor);
      if (owner.kind === 'name' && LOOKUP_FUNCTIONS.has(owner.name)) {
        noteNamedPlugin(cursor, 'lookup', args.positional[0], owner.offset);
      }
      owner = { kind: 'call', callee: owner, args };
    } else return owner;
  }
}

function parseAttribute(cursor: Cursor, owner: Expression, offset: number): Expression {
  if (cursor.token.kind === 'number') return { kind: 'item', owner, key: parsePrimary(cursor), offset };
  const name = cursor.name();
  cursor.attributes.add(name);
  return { kind: 'attribute', owner, name, offset };
}

function parseSubscript(cursor: Cursor, owner: Expression, offset: number): Expression {
  const bounds: Expression[] = [];
  do bounds.push(cursor.at(':') || (bounds.length > 0 && cursor.at(']')) ? NONE : parseExpression(cursor));
  while (bounds.length < 3 && cursor.take(':'));
  const [key = NONE] = bounds;
  if (bounds.length === 1 && cursor.take(',')) {
    const items = [key, ...cursor.separated(']', () => parseExpression(cursor))];
    return { kind: 'item', owner, key: { kind: 'tuple', items }, offset };
  }
  cursor.expect(']');
  return bounds.length > 1 ? { kind: 'slice', owner, bounds } : { kind: 'item', owner, key, offset };
}

function parsePrimary(cursor: Cursor): Expression {
  const { kind, text, offset } = cursor.token;
  if (kind === 'number') return { kind: 'constant', value: numberValue(cursor.next().text) };
  if (kind === 'string') {
    let value = '';
    while (cursor.token.kind === 'string') value += cursor.next().text;
    return { kind: 'constant', value };
  }
  if (kind === 'name') {
    const value = CONSTANTS.get(cursor.name());
    if (value !== undefined) return { kind: 'constant', value };
    cursor.names.push(text);
    return { kind: 'name', name: text, offset };
  }
  if (cursor.take('[')) return { kind: 'list', items: cursor.separated(']', () => parseExpression(cursor)) };
  if (cursor.take('{')) return { kind: 'dict', entries: cursor.separated('}', () => parseEntry(cursor)) };
  if (!cursor.take('(')) return cursor.unexpected('an expression');
  const inner: Expression = cursor.at(')') ? { kind: 'tuple', items: [] } : parseTuple(cursor);
  cursor.expect(')');
  return inner;
}

function parseEntry(cursor: Cursor): [Expression, Expression] {
  const key = parseExpression(cursor);
  cursor.expect(':');
  return [key, parseExpression(cursor)];
}

function parseArguments(cursor: Cursor): Arguments {
  const args: Arguments = { positional: [], named: [] };
  cursor.separated(')', () => {
    const isNamed = cursor.token.kind === 'name' && cursor.at('=', 1);
    const late = cursor.at('*') ? args.star : !isNamed && !cursor.at('**') && (args.star || args.named.length > 0);
    if (args.stars || late) cursor.fail('invalid syntax for function call expression');
    if (cursor.take('*')) args.star = parseExpression(cursor);
    else if (cursor.take('**')) args.stars = parseExpression(cursor);
    else if (isNamed) {
      const name = cursor.name();
      if (args.named.some(([known]) => known === name)) cursor.fail(`keyword argument repeated: ${name}`);
      cursor.expect('=');
      args.named.push([name, parseExpression(cursor)]);
    } else args.positional.push(parseExpression(cursor));
  });
  return args;
}

function parsePluginName(cursor: Cursor, kind: PluginKind): string {
  const { offset } = cursor.token;
  let name = cursor.name();
  while (cursor.take('.')) name += `.${cursor.name()}`;
  cursor.references.push({ kind, name, offset, conditional: false });
  return name;
}

function noteNamedPlugin(cursor: Cursor, kind: PluginKind, name: Expression | undefined, offset: number): void {
  if (name?.kind === 'constant' && typeof name.value === 'string' && !name.value.includes('{{')) {
    cursor.references.push({ kind, name: name.value, offset, conditional: true });
  }
}
