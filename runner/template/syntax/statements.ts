import type { Cursor } from './cursor.ts';
import { CONSTANTS, parseExpression, parseFilter, parseOr, parseTuple } from './expressions.ts';
import type { Expression, ExtensionTag, MacroDefinition, PluginCall, Statement, Target } from './tree.ts';

type TagParser = (cursor: Cursor, offset: number) => Statement;

/** Statements up to the template's end, or up to a tag named in `ends`, whose name is left as the next token. */
export function parseStatements(cursor: Cursor, ends: readonly string[] = []): Statement[] {
  const statements: Statement[] = [];
  for (;;) {
    const { kind, text, offset } = cursor.next();
    if (kind === 'end') return ends.length === 0 ? statements : cursor.fail(`Unexpected end of template.${hint(ends)}`);
    if (kind === 'data') statements.push({ kind: 'data', text, offset });
    else if (text === '{{') {
      statements.push({ kind: 'print', value: parseTuple(cursor), offset });
      cursor.expect('}}');
    } else if (ends.some((end) => cursor.at(end))) return statements;
    else {
      const name = cursor.name();
      const parse = TAGS.get(name) ?? cursor.fail(`Encountered unknown tag '${name}'.${hint(ends)}`, offset);
      statements.push(cursor.nested(() => parse(cursor, offset)));
      cursor.expect('%}');
    }
  }
}

const TAGS: ReadonlyMap<string, TagParser> = new Map<string, TagParser>([
  ['if', parseIf],
  ['for', parseFor],
  ['set', parseSet],
  ['filter', parseFilterBlock],
  ['with', parseWith],
  ['autoescape', parseAutoescape],
  ['macro', parseMacro],
  ['call', parseCall],
  ['include', parseInclude],
  ['import', parseImport],
  ['from', parseFrom],
  ['extends', (cursor, offset) => ({ kind: 'extends', template: parseExpression(cursor), offset })],
  ['block', parseBlock],
  ['print', parsePrint],
  ['do', extensionTag('do')],
  ['break', extensionTag('break')],
  ['continue', extensionTag('continue')],
]);

function extensionTag(name: ExtensionTag['name']): TagParser {
  return (cursor, offset) => {
    cursor.extensionTags.push({ name, offset });
    return name === 'do' ? { kind: 'do', value: parseTuple(cursor), offset } : { kind: 'jump', to: name, offset };
  };
}

function parseIf(cursor: Cursor, offset: number): Statement {
  const references = cursor.references.length;
  const branches: Statement<'if'>['branches'] = [];
  do {
    const { offset } = cursor.token;
    branches.push({ offset, test: parseTuple(cursor, parseOr), body: parseBody(cursor, 'elif', 'else', 'endif') });
  } while (cursor.take('elif'));
  const otherwise = parseOtherwise(cursor, 'endif');
  cursor.markConditional(references);
  return { kind: 'if', branches, otherwise, offset };
}

function parseFor(cursor: Cursor, offset: number): Statement {
  const target = parseTargets(cursor);
  if ([target].flat().includes('loop')) cursor.fail("Can't assign to special loop variable in for-loop target");
  cursor.expect('in');
  const items = parseTuple(cursor, parseOr);
  const test = cursor.take('if') ? parseExpression(cursor) : undefined;
  const recursive = cursor.take('recursive');
  const body = parseBody(cursor, 'endfor', 'else');
  return { kind: 'for', target, items, test, recursive, body, otherwise: parseOtherwise(cursor, 'endfor'), offset };
}

function parseSet(cursor: Cursor, offset: number): Statement {
  const target = parseTargets(cursor, true);
  if (cursor.take('=')) return { kind: 'set', target, value: parseTuple(cursor), offset };
  const filters = cursor.take('|') ? parseFilters(cursor) : [];
  return { kind: 'capture', target, filters, body: parseClosedBody(cursor, 'endset'), offset };
}

function parseFilterBlock(cursor: Cursor, offset: number): Statement {
  const filters = parseFilters(cursor);
  return { kind: 'capture', target: undefined, filters, body: parseClosedBody(cursor, 'endfilter'), offset };
}

function parseWith(cursor: Cursor, offset: number): Statement {
  const bindings: Statement<'with'>['bindings'] = [];
  while (!cursor.at('%}')) {
    if (bindings.length > 0) cursor.expect(',');
    const target = parseTargets(cursor);
    cursor.expect('=');
    bindings.push({ target, value: parseExpression(cursor) });
  }
  return { kind: 'with', bindings, body: parseClosedBody(cursor, 'endwith'), offset };
}

function parseAutoescape(cursor: Cursor, offset: number): Statement {
  const enabled = parseExpression(cursor);
  return { kind: 'autoescape', enabled, body: parseClosedBody(cursor, 'endautoescape'), offset };
}

function parsePrint(cursor: Cursor, offset: number): Statement {
  const body: Statement[] = [];
  do body.push({ kind: 'print', value: parseExpression(cursor), offset });
  while (cursor.take(','));
  return { kind: 'with', bindings: [], body, offset };
}

function parseMacro(cursor: Cursor, offset: number): Statement {
  const name = parseAssignedName(cursor);
  cursor.expect('(');
  return {
    kind: 'macro',
    macro: { name, parameters: parseParameters(cursor), ...parseMacroBody(cursor, 'endmacro') },
    offset,
  };
}

function parseCall(cursor: Cursor, offset: number): Statement {
  const parameters = cursor.take('(') ? parseParameters(cursor) : [];
  const call = parseExpression(cursor);
  if (call.kind !== 'call') return cursor.fail('expected call', offset);
  return { kind: 'call', call, caller: { name: 'caller', parameters, ...parseMacroBody(cursor, 'endcall') }, offset };
}

function parseInclude(cursor: Cursor, offset: number): Statement {
  const template = parseExpression(cursor);
  const ignoreMissing = cursor.take('ignore');
  if (ignoreMissing) cursor.expect('missing');
  return { kind: 'include', template, ignoreMissing, withContext: parseContext(cursor) ?? true, offset };
}

function parseImport(cursor: Cursor, offset: number): Statement {
  const template = parseExpression(cursor);
  cursor.expect('as');
  const names = parseAssignedName(cursor);
  return { kind: 'import', template, names, withContext: parseContext(cursor) ?? false, offset };
}

function parseFrom(cursor: Cursor, offset: number): Statement {
  const template = parseExpression(cursor);
  cursor.expect('import');
  const names: [string, string][] = [];
  do {
    if (cursor.at('context', 1)) break;
    const name = parseAssignedName(cursor);
    if (name.startsWith('_')) cursor.fail('names starting with an underline can not be imported');
    names.push([name, cursor.take('as') ? parseAssignedName(cursor) : name]);
  } while (cursor.take(','));
  return { kind: 'import', template, names, withContext: parseContext(cursor) ?? false, offset };
}

function parseBlock(cursor: Cursor, offset: number): Statement {
  const [name, scoped, required] = [cursor.name(), cursor.take('scoped'), cursor.take('required')];
  const body = parseClosedBody(cursor, 'endblock');
  if (required && body.some((statement) => statement.kind !== 'data' || statement.text.trim() !== '')) {
    cursor.fail('Required blocks can only contain comments or whitespace', offset);
  }
  cursor.take(name);
  return { kind: 'block', name, scoped, required, body, offset };
}

function parseBody(cursor: Cursor, ...ends: string[]): Statement[] {
  cursor.take(':');
  cursor.expect('%}');
  return parseStatements(cursor, ends);
}

function parseClosedBody(cursor: Cursor, end: string): Statement[] {
  const body = parseBody(cursor, end);
  cursor.expect(end);
  return body;
}

function parseOtherwise(cursor: Cursor, end: string): Statement[] {
  return cursor.next().text === end ? [] : parseClosedBody(cursor, end);
}

function parseMacroBody(cursor: Cursor, end: string): Pick<MacroDefinition, 'body' | 'reads'> {
  const count = cursor.names.length;
  return { body: parseClosedBody(cursor, end), reads: new Set(cursor.names.slice(count)) };
}

function parseParameters(cursor: Cursor): MacroDefinition['parameters'] {
  let fallback: Expression | undefined;
  return cursor.separated(')', () => {
    const name = parseAssignedName(cursor);
    if (cursor.take('=')) fallback = parseExpression(cursor);
    else if (fallback) cursor.fail('non-default argument follows default argument');
    return { name, fallback };
  });
}

function parseFilters(cursor: Cursor): PluginCall[] {
  const filters = [parseFilter(cursor)];
  while (cursor.take('|')) filters.push(parseFilter(cursor));
  return filters;
}

function parseContext(cursor: Cursor): boolean | undefined {
  const word = cursor.takeOneOf(['with', 'without']);
  if (word) cursor.expect('context');
  return word && word === 'with';
}

function parseTargets(cursor: Cursor, namespaces = false): Target {
  const first = parseTarget(cursor, namespaces);
  if (!cursor.at(',')) return first;
  const targets = [first];
  while (cursor.take(',') && !cursor.at('in') && !cursor.at(')')) targets.push(parseTarget(cursor, namespaces));
  return targets;
}

function parseTarget(cursor: Cursor, namespaces: boolean): Target {
  if (cursor.take('(')) {
    const inner = cursor.nested(() => parseTargets(cursor));
    cursor.expect(')');
    return inner;
  }
  const name = parseAssignedName(cursor);
  return namespaces && cursor.take('.') ? { namespace: name, attribute: cursor.name() } : name;
}

function parseAssignedName(cursor: Cursor): string {
  if (CONSTANTS.has(cursor.token.text)) cursor.fail(`can't assign to '${cursor.token.text}'`);
  return cursor.name();
}

function hint(ends: readonly string[]): string {
  return ends.length === 0 ? '' : ` Jinja was looking for the following tags: '${ends.join("' or '")}'.`;
}
