import { type Arguments, spec } from '#generated/specs/lineinfile.js';
import { defineModule, ModuleFailure } from '../sdk/module.ts';
import { compileRegex } from '../values/regex/index.ts';
import { patiently } from '../values/regex/patience.ts';
import { type Edit, type Line, type TextDocument, withoutNewline } from './editing/document.ts';
import { EditedFile } from './editing/edit-file.ts';

type Test = (line: Line) => boolean;

const MATCHES_ALL = 'is empty, so every line matches: the last is replaced, or all are removed.';

export default defineModule(spec, async (args, context) => {
  const { line, regexp } = args;
  if (regexp === '') {
    context.warn(`regexp ${MATCHES_ALL} Write '^' if you mean that.`);
  }
  if (args.search_string === '') context.warn(`search_string ${MATCHES_ALL}`);
  const file = new EditedFile(args, context);
  if (args.state === 'absent') {
    const test = searchOf(args) ?? (line === undefined ? undefined : isExactly(line));
    if (!test) throw new ModuleFailure('state=absent needs line, search_string or regexp');
    if (!file.exists) return { msg: 'file not present' };
    const edits = await patiently(context, () =>
      file.document
        .lines()
        .filter(test)
        .map((found) => ({ ...found, text: '' })),
    );
    const edited = await file.save(edits, `${edits.length} line(s) removed`);
    return { ...edited, backup: edited.backup ?? '', found: edits.length };
  }
  if (args.backrefs && regexp === undefined) throw new ModuleFailure('regexp is required with backrefs=true');
  if (line === undefined) throw new ModuleFailure('line is required with state=present');
  if (!file.exists && !args.create) throw new ModuleFailure(`Destination ${args.path} does not exist !`, { rc: 257 });
  const edit = await patiently(context, () => decide(file.document, line, args));
  const edited = await file.save(edit ? [edit] : [], edit && edit.end > edit.start ? 'line replaced' : 'line added');
  return { ...edited, backup: edited.backup ?? '' };
});

function decide(document: TextDocument, line: string, args: Arguments): Edit | undefined {
  const { regexp, insertafter, insertbefore, firstmatch } = args;
  const lines = document.lines();
  const pick = (test: Test | undefined): number =>
    test ? (firstmatch ? lines.findIndex(test) : lines.findLastIndex(test)) : -1;
  const replacing = (old: Line, text: string): Edit => ({ ...old, text: `${withoutNewline(text)}\n` });
  const found = lines[pick(searchOf(args))];
  if (found) {
    const match = args.backrefs ? compileRegex(regexp ?? '').search(found.text) : undefined;
    return replacing(found, match ? match.expand(line) : line);
  }
  const atStart = insertbefore === 'BOF' || insertafter === 'BOF';
  const anchorPattern = atStart || insertafter === 'EOF' ? undefined : insertafter || insertbefore;
  const anchor = pick(anchorPattern ? matches(anchorPattern) : undefined);
  // Under `firstmatch`, a copy of the line further down does not count.
  const same = lines
    .slice(0, firstmatch && anchor >= 0 ? anchor + (insertafter ? 2 : 1) : undefined)
    .findLast(isExactly(line));
  if (same) return replacing(same, line);
  if (args.backrefs) return undefined;
  const offset = atStart ? 0 : (lines[anchor]?.[insertafter ? 'end' : 'start'] ?? document.text.length);
  return document.insertion(offset, `${line}\n`);
}

function searchOf({ regexp, search_string }: Arguments): Test | undefined {
  if (regexp !== undefined) return matches(regexp);
  return search_string === undefined ? undefined : ({ text }) => text.includes(search_string);
}

function matches(pattern: string): Test {
  const compiled = compileRegex(pattern);
  return ({ text }) => compiled.search(text) !== undefined;
}

function isExactly(line: string): Test {
  const wanted = line.replace(/\r$/, '');
  return ({ text }) => withoutNewline(text) === wanted;
}
