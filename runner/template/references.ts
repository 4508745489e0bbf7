import type { Place } from '../../modules/values/place.ts';
import { isWholeTemplate } from './condition.ts';
import { withPlace } from './evaluate/located.ts';
import type { PluginKind } from './registry.ts';
import type { SyntaxOverrides } from './syntax/options.ts';
import { type Form, type Locate, locateInFile, locateString, parse } from './syntax/parse.ts';

/** A filter, test or lookup that a text names. */
export interface PluginUse {
  readonly kind: PluginKind;
  readonly name: string;
  readonly place: Place;
  /** The text runs without it as long as evaluation does not reach it, as under an `if`. */
  readonly conditional: boolean;
}

/** The plugins that a playbook's text names. Nothing is evaluated. A syntax error throws a located `InputError`. */
export function pluginsIn(text: string, form: Exclude<Form, 'file' | 'included'>, place?: Place): PluginUse[] {
  return list(text, form === 'condition' && isWholeTemplate(text) ? 'string' : form, locateString(text, place));
}

/** The same for a template file, each at its own line and column. */
export function pluginsInFile(path: string, text: string, syntax?: SyntaxOverrides): PluginUse[] {
  return list(text, 'file', locateInFile(path, text), syntax);
}

function list(text: string, form: Form, locate: Locate, syntax?: SyntaxOverrides): PluginUse[] {
  try {
    return parse(text, form, locate, syntax).references.map(({ offset, ...use }) => ({
      ...use,
      place: locate(offset),
    }));
  } catch (error) {
    throw withPlace(error, locate, 0);
  }
}
