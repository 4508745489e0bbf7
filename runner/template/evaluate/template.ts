import { TextCache } from '../../../modules/values/cache.ts';
import { InputError } from '../../../modules/values/errors.ts';
import { MUTATING_METHODS } from '../methods/attributes.ts';
import { namesRead } from '../older/rounds.ts';
import { TemplateSyntaxError } from '../syntax/error.ts';
import { DEFAULT_SYNTAX, type SyntaxOverrides } from '../syntax/options.ts';
import { type Form, type Locate, parse } from '../syntax/parse.ts';
import type { ExtensionTag, Reference } from '../syntax/tree.ts';
import { withPlace } from './located.ts';
import type { Execute } from './scope.ts';
import { compileStatements, type StatementOptions } from './statements.ts';

/** A compiled text. It is shared by every place that holds the same text. */
export interface Template {
  readonly execute: Execute;
  readonly blocks: StatementOptions['blocks'];
  readonly syntax: SyntaxOverrides | undefined;
  readonly mutates: boolean;
  readonly isExpression: boolean;
  /** The variable's name, if the text is nothing but `{{ name }}`. */
  readonly loneName: string | undefined;
  /** The tags that it uses of Jinja's extensions. */
  readonly extensionTags: readonly ExtensionTag[];
  readonly finalNewlines: number;
  /** The plugins that must exist before it runs, until they have been found among our own. */
  required: readonly Reference[];
}

const CACHED_CHARACTERS = 1_000_000;
const caches = new TextCache<TextCache<Template>>(4000);

export function compileTemplate(text: string, form: Form, locate: Locate, overrides?: SyntaxOverrides): Template {
  const variant = overrides ? form + JSON.stringify(overrides) : form;
  const cache = caches.get(variant) ?? caches.set(variant, new TextCache(CACHED_CHARACTERS));
  try {
    return cache.get(text) ?? cache.set(text, compile(text, form, locate, overrides));
  } catch (error) {
    if (!(error instanceof TemplateSyntaxError)) throw withPlace(error, locate, 0);
    throw new InputError(`Syntax error in template: ${error.message}`, locate(error.offset));
  }
}

function compile(text: string, form: Form, locate: Locate, overrides: SyntaxOverrides | undefined): Template {
  const { statements, syntax, references, attributes, extensionTags, finalNewlines } = parse(
    text,
    form,
    locate,
    overrides,
  );
  const mutates = [...attributes].some((name) => MUTATING_METHODS.has(name));
  const options: StatementOptions = {
    embedded: form === 'condition' ? 'everywhere' : undefined,
    mutates,
    blocks: new Map(),
    jumps: extensionTags.length > 0,
    inLoop: false,
    namesAround: mutates ? namesRead(statements) : [],
  };
  return {
    execute: compileStatements(statements, options),
    blocks: options.blocks,
    syntax: syntax === DEFAULT_SYNTAX ? undefined : syntax,
    mutates,
    isExpression: form === 'expression' || form === 'condition',
    loneName: form === 'string' ? /^\{\{\s*(\w+)\s*\}\}\n?$/.exec(text)?.[1] : undefined,
    extensionTags,
    finalNewlines,
    required: references.filter(({ conditional }) => !conditional),
  };
}
