import { didYouMean } from '../../../modules/sdk/suggest.ts';
import { TemplateSyntaxError } from './error.ts';
import { readEscapes } from './escapes.ts';

/** Ansible's defaults, under the names that the template module and a `#jinja2:` header use. */
export const DEFAULT_SYNTAX = {
  block_start_string: '{%',
  block_end_string: '%}',
  variable_start_string: '{{',
  variable_end_string: '}}',
  comment_start_string: '{#',
  comment_end_string: '#}',
  line_statement_prefix: '',
  line_comment_prefix: '',
  trim_blocks: true,
  lstrip_blocks: false,
  newline_sequence: '\n',
  keep_trailing_newline: false,
};

export type Syntax = Readonly<typeof DEFAULT_SYNTAX>;

/** Settings that are absent or null keep their default. */
export type SyntaxOverrides = { readonly [Key in keyof Syntax]?: Syntax[Key] | null | undefined };

const HEADER = '#jinja2:';
const LITERALS = new Map<string, boolean | null>([
  ['True', true],
  ['False', false],
  ['None', null],
]);

/** The syntax of a text, and where its body starts: after the `#jinja2:` header, if it has one. */
export function readSyntax(text: string, overrides: SyntaxOverrides | undefined): { syntax: Syntax; start: number } {
  const syntax = overrides ? override(DEFAULT_SYNTAX, overrides) : DEFAULT_SYNTAX;
  if (!text.startsWith(HEADER)) return { syntax, start: 0 };
  const end = text.indexOf('\n');
  if (end < 0) fail(`Missing newline after '${HEADER}' override.`);
  const pairs = text.slice(HEADER.length, end).split(',');
  const header = Object.fromEntries(pairs.map(readPair));
  return { syntax: override(syntax, header), start: end + 1 };
}

function readPair(pair: string): [string, string | boolean | null] {
  if (pair.trim() === '') fail(`Empty '${HEADER}' override pair not allowed.`);
  const colon = pair.indexOf(':');
  if (colon < 0) fail(`'${pair}' in the '${HEADER}' line must be written as key: value.`);
  const [key, text] = [pair.slice(0, colon).trim(), pair.slice(colon + 1).trim()];
  const expected = typeof new Map(Object.entries(DEFAULT_SYNTAX)).get(key);
  if (expected === 'undefined') {
    fail(`Invalid '${HEADER}' override key '${key}'.${didYouMean(key, Object.keys(DEFAULT_SYNTAX))}`);
  }
  const value = /^(['"]).*\1$/.test(text) ? readEscapes(text.slice(1, -1), 0) : LITERALS.get(text);
  if (value === null && key.startsWith('line_')) return [key, ''];
  if (value !== undefined && typeof value === expected) return [key, value];
  return fail(`'${HEADER}' override '${key}' must be ${expected === 'string' ? 'quoted text' : 'True or False'}.`);
}

function override(base: Syntax, overrides: SyntaxOverrides): Syntax {
  const given = Object.entries(overrides).filter(([, value]) => value !== undefined && value !== null);
  const syntax = { ...base, ...Object.fromEntries(given) };
  const starts = new Set([syntax.block_start_string, syntax.variable_start_string, syntax.comment_start_string]);
  if (starts.size < 3) fail('The start strings of blocks, variables and comments must all differ.');
  if ([...starts, syntax.block_end_string, syntax.variable_end_string, syntax.comment_end_string].includes('')) {
    fail('A start or end string must not be empty.');
  }
  if (!['\n', '\r\n', '\r'].includes(syntax.newline_sequence)) fail('newline_sequence must be \\n, \\r\\n or \\r.');
  return syntax;
}

function fail(message: string): never {
  throw new TemplateSyntaxError(message, 0);
}
