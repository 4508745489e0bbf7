import { type Arguments, spec } from '#generated/specs/blockinfile.js';
import { defineModule, ModuleFailure } from '../sdk/module.ts';
import { compileRegex } from '../values/regex/index.ts';
import { patiently } from '../values/regex/patience.ts';
import { type Edit, type TextDocument, withoutNewline } from './editing/document.ts';
import { EditedFile } from './editing/edit-file.ts';

export default defineModule(spec, async (args, context) => {
  const file = new EditedFile(args, context);
  if (!file.exists && !args.create) throw new ModuleFailure(`Path ${args.path} does not exist !`, { rc: 257 });
  if (!file.exists && args.state === 'absent') return { msg: `File ${args.path} not present` };
  const wanted = args.state === 'present' && args.block !== '';
  const message = !file.exists ? 'File created' : wanted ? 'Block inserted' : 'Block removed';
  const edits = await patiently(context, () => decide(file.document, wanted, args));
  const { backup, ...edited } = await file.save(edits, message, true);
  return { ...edited, backup_file: backup };
});

function decide(document: TextDocument, wanted: boolean, args: Arguments): Edit[] {
  const [begin = '', end = ''] = [args.marker_begin, args.marker_end].map((mark) =>
    args.marker.replaceAll('{mark}', () => mark),
  );
  const old = findBlock(document, begin, end);
  if (!wanted) return old ? [{ ...old, text: '' }] : [];
  const place = old ?? document.insertion(insertionOffset(document, args), '');
  const [before, after] = [document.text.slice(0, place.start) + place.text, document.text.slice(place.end)];
  const lead = args.prepend_newline && before !== '' && !/(?:^|\n)\n$/.test(before.slice(-2)) ? '\n' : '';
  const trail = args.append_newline && after !== '' && !after.startsWith('\n') ? '\n' : '';
  return [{ ...place, text: `${place.text}${lead}${begin}\n${withoutNewline(args.block)}\n${end}\n${trail}` }];
}

/** From the last opening marker to the last closing one, in either order. */
function findBlock(document: TextDocument, begin: string, end: string): Edit | undefined {
  const lines = document.lines();
  const closing = lines.findLast(({ text }) => withoutNewline(text) === end);
  const opening = lines.findLast((line) => withoutNewline(line.text) === begin && line !== closing);
  if (!opening || !closing) return undefined;
  return { start: Math.min(opening.start, closing.start), end: Math.max(opening.end, closing.end), text: '' };
}

function insertionOffset(document: TextDocument, { insertafter, insertbefore }: Arguments): number {
  if (insertbefore === 'BOF') return 0;
  const pattern = insertafter === 'EOF' ? undefined : (insertafter ?? insertbefore);
  if (pattern === undefined) return document.text.length;
  const compiled = compileRegex(pattern);
  const side = insertafter === undefined ? 'start' : 'end';
  const lines = document.lines();
  // With `(?m)`, the pattern is sought in the whole text and may span lines.
  const reach = /^\(\?[a-z]*m[a-z]*\)/.test(pattern) ? (compiled.search(document.text)?.[side] ?? Infinity) : undefined;
  const line =
    reach === undefined ? lines.findLast(({ text }) => compiled.search(text)) : lines.find(({ end }) => reach < end);
  return line?.[side] ?? document.text.length;
}
