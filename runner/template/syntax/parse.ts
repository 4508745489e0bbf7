import { InputError } from '../../../modules/values/errors.ts';
import type { Place, Source } from '../../../modules/values/place.ts';
import { Cursor } from './cursor.ts';
import { TemplateSyntaxError } from './error.ts';
import { parseExpression } from './expressions.ts';
import { lexExpression, lexTemplate } from './lexer.ts';
import { DEFAULT_SYNTAX, readSyntax, type Syntax, type SyntaxOverrides } from './options.ts';
import { parseStatements } from './statements.ts';
import type { ExtensionTag, Reference, Statement } from './tree.ts';

/**
 * How a text is read. In a playbook's `string`, a backslash between quotes inside `{{ }}` is itself.
 * An `included` file has no `#jinja2:` header. In a `condition`, a string literal may be a template.
 */
export type Form = 'string' | 'file' | 'included' | 'expression' | 'condition';

/** Turns an offset in a template's text into the place to report. */
export type Locate = (offset: number) => Place;

export interface Parsed {
  readonly statements: Statement[];
  readonly syntax: Syntax;
  readonly references: readonly Reference[];
  readonly attributes: ReadonlySet<string>;
  readonly extensionTags: readonly ExtensionTag[];
  /** How many newlines end the text. A rendered text ends with at least as many. */
  readonly finalNewlines: number;
}

/** Offsets count a line's end as one character. An expression becomes one `print` statement. */
export function parse(text: string, form: Form, locate: Locate, overrides?: SyntaxOverrides): Parsed {
  const isTemplate = form !== 'expression' && form !== 'condition';
  try {
    return isTemplate ? parseTemplate(text, form, overrides) : parseBare(withPlainNewlines(text));
  } catch (error) {
    if (!(error instanceof TemplateSyntaxError)) throw error;
    const hint = !isTemplate && /\{[{%]/.test(text) ? '. Template delimiters have no place in one' : '';
    const message = `Syntax error in ${isTemplate ? 'template' : 'expression'}${hint}: ${error.message}`;
    throw new InputError(message, locate(error.offset));
  }
}

/** How many times `newline` stands at the end of a text. */
export function countFinal(text: string, newline: string): number {
  let count = 0;
  while (text.endsWith(newline, text.length - count * newline.length)) count++;
  return count;
}

function hasTags(text: string, syntax: Syntax): boolean {
  return [syntax.variable_start_string, syntax.block_start_string, syntax.comment_start_string].some((start) =>
    text.includes(start),
  );
}

function withPlainNewlines(text: string): string {
  return text.replace(/\r\n?/g, '\n');
}

/** Places within a file. */
export function locateInFile(name: string, text: string): Locate {
  let source: Source | undefined;
  return (offset) => {
    source ??= { name, text: withPlainNewlines(text) };
    return { source, offset };
  };
}

/** YAML's quoting and folding move offsets, so all of a playbook's string is reported at its start. */
export function locateString(text: string, place: Place | undefined): Locate {
  return place ? () => place : locateInFile('<template>', text);
}

function parseTemplate(given: string, form: Form, overrides: SyntaxOverrides | undefined): Parsed {
  const text = withPlainNewlines(given);
  const { syntax, start } = readSyntax(form === 'included' ? '' : text, overrides);
  if (form === 'file' && start === 0 && !hasTags(text, syntax)) {
    // Ansible leaves such a file alone, line ends and all.
    return {
      statements: [{ kind: 'data', text: given, offset: 0 }],
      syntax,
      references: [],
      attributes: new Set(),
      extensionTags: [],
      finalNewlines: 0,
    };
  }
  const finalNewlines = countFinal(text, '\n');
  const cursor = new Cursor(lexTemplate(text, start, syntax, form === 'string'));
  return {
    statements: parseStatements(cursor),
    syntax,
    references: cursor.references,
    attributes: cursor.attributes,
    extensionTags: cursor.extensionTags,
    finalNewlines,
  };
}

function parseBare(text: string): Parsed {
  const cursor = new Cursor(lexExpression(text));
  const statements: Statement[] = [{ kind: 'print', value: parseExpression(cursor), offset: 0 }];
  if (cursor.token.kind !== 'end') cursor.fail('chunk after expression');
  return {
    statements,
    syntax: DEFAULT_SYNTAX,
    references: cursor.references,
    attributes: cursor.attributes,
    extensionTags: cursor.extensionTags,
    finalNewlines: 0,
  };
}
