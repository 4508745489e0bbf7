import { InputError } from '../../../modules/values/errors.ts';
import type { Locate } from './parse.ts';
import type { ExtensionTag } from './tree.ts';

/** The extension that brings each tag, by the two names that it has in `jinja2.ext`. */
const EXTENSIONS = {
  do: ['do', 'ExprStmtExtension'],
  break: ['loopcontrols', 'LoopControlExtension'],
  continue: ['loopcontrols', 'LoopControlExtension'],
};

/** Runs share compiled templates but not settings, so such a tag is always parsed, and checked as its template starts. */
export function requireExtension({ name, offset }: ExtensionTag, enabled: readonly string[], locate: Locate): void {
  const names = EXTENSIONS[name].map((extension) => `jinja2.ext.${extension}`);
  if (enabled.some((extension) => names.includes(extension.replace(':', '.')))) return;
  const advice = `It needs ${names[0]} in the setting jinja2_extensions.`;
  throw new InputError(`Syntax error in template: unknown tag '${name}'. ${advice}`, locate(offset));
}
