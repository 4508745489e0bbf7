import { InputError, type Place, type Source } from '../../../modules/values/place.ts';
import { Cursor } from './cursor.ts';
import { TemplateSyntaxError } from './error.ts';
import { parseExpression } from './expressions.ts';
import { lexExpression, lexTemplate } from './lexer.ts';
import { DEFAULT_SYNTAX, readSyntax, type Syntax, type SyntaxOverrides } from './options.ts';
import { parseStatements } from './statements.ts';
import type { Reference, Statement } from './tree.ts';

/**
 * How a text is read. In a playbook's `string` and in a bare `expression`, a backslash between quotes is itself.
 * In a `file` and a `condition` it starts an escape.
 */
export type Form = 'string' | 'file' | 'expression' | 'condition';

/** Turns an offset in a template's text into the place to report. */
export type Locate = (offset: number) => Place;

export interface Parsed {
  readonly statements: Statement[];
  readonly syntax: Syntax;
  readonly references: readonly Reference[];
  readonly attributes: ReadonlySet<string>;
}

/** Offsets count in `withPlainNewlines(text)`. An expression becomes one `print` statement. */
export function parse(text: string, form: Form, locate: Locate, overrides?: SyntaxOverrides): Parsed {
  const isTemplate = form === 'string' || form === 'file';
  try {
    const plain = withPlainNewlines(text);
    return isTemplate ? parseTemplate(plain, form, overrides) : parseBare(plain, form);
  } catch (error) {
    if (!(error instanceof TemplateSyntaxError)) throw error;
    const hint = !isTemplate && /\{[{%]/.test(text) ? '. Template delimiters are not supported in expressions' : '';
    const message = `Syntax error in ${isTemplate ? 'template' : 'expression'}${hint}: ${error.message}`;
    throw new InputError(message, locate(error.offset));
  }
}

export function withPlainNewlines(text: string): string {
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

function parseTemplate(text: string, form: Form, overrides: SyntaxOverrides | undefined): Parsed {
  const { syntax, start } = readSyntax(text, overrides);
  const cursor = new Cursor(lexTemplate(text, start, syntax, form === 'string'));
  return { statements: parseStatements(cursor), syntax, references: cursor.references, attributes: cursor.attributes };
}

function parseBare(text: string, form: Form): Parsed {
  const cursor = new Cursor(lexExpression(text, form === 'expression'));
  const statements: Statement[] = [{ kind: 'print', value: parseExpression(cursor), offset: 0 }];
  if (cursor.token.kind !== 'end') cursor.fail('chunk after expression');
  return { statements, syntax: DEFAULT_SYNTAX, references: cursor.references, attributes: cursor.attributes };
}
