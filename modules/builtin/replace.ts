import { spec } from '#generated/specs/replace.js';
import { defineModule, ModuleFailure } from '../sdk/module.ts';
import { messageOf } from '../values/errors.ts';
import { compileRegex, type Match, type Pattern } from '../values/regex/index.ts';
import { patiently } from '../values/regex/patience.ts';
import type { Edit } from './editing/document.ts';
import { EditedFile } from './editing/edit-file.ts';

export default defineModule(spec, async (args, context) => {
  const { after = '', before = '', path } = args;
  const file = new EditedFile(args, context);
  if (!file.exists) throw new ModuleFailure(`Path ${path} does not exist !`, { rc: 257 });
  const { text } = file.document;
  const around = `${after}(?P<subsection>.*${after && before ? '?' : ''})${before}`;
  const section = compileRegex(around, { dotAll: true });
  const span = await patiently(context, () => (after ? section.search(text) : section.match(text))?.span('subsection'));
  if (!span) return { rc: 0, msg: `Pattern for before/after params did not match the given file: ${around}` };
  const pattern = compileRegex(args.regexp, { multiline: true });
  const matches = await patiently(context, () => pattern.finditer(text.slice(...span)));
  const edits = replacements(pattern, args.replace, matches, span[0]);
  const { changed, msg, backup, diff: parts } = await file.save(edits, `${edits.length} replacements made`);
  const content = Array.isArray(parts) ? parts[0] : parts;
  const diff = content.before === content.after ? undefined : { ...content, before_header: path, after_header: path };
  return { changed, msg, rc: 0, backup_file: backup, diff };
});

function replacements(pattern: Pattern, template: string, matches: readonly Match[], offset: number): Edit[] {
  try {
    const expand = pattern.expander(template);
    return matches.map((found) => ({
      start: offset + found.start,
      end: offset + found.end,
      text: expand(found),
    }));
  } catch (error) {
    throw new ModuleFailure(`Unable to process replace due to error: ${messageOf(error)}`);
  }
}
