import { type Arguments, spec } from '#generated/specs/yedit.js';
import { under } from '../sdk/files/status.ts';
import { defineModule, type ModuleContext, type ModuleResult } from '../sdk/module.ts';
import { InputError } from '../values/errors.ts';
import { str } from '../values/text.ts';
import { checkEdit, type Edit, Editor } from './editor.ts';
import { openFile, saveFile, timeSuffix } from './file.ts';
import { same } from './same.ts';
import { rewrite } from './text/document.ts';
import { readValue } from './values.ts';

export default defineModule(spec, (args, context) => {
  const { src, key, state } = args;
  if (src !== undefined && key === '' && !(args.edits?.length && args.edits.every((edit) => edit.key !== ''))) {
    throw new InputError('Empty value for parameter key not allowed: with src, give key or edits that each have one.');
  }
  const file = src === undefined ? undefined : openFile(under(context.cwd, src), args.content_type === 'json');
  const stored = file?.document.data ?? new Map();
  const content = args.content ? readValue(args.content, '', 'content') : undefined;
  const editor =
    content === undefined
      ? new Editor(stored, file?.document, args.separator, context)
      : new Editor(content ?? new Map(), undefined, args.separator, context);
  const answer = (result: unknown, changed: boolean): ModuleResult => ({
    changed,
    module_results: result,
    result,
    state,
  });
  if (state === 'list') return answer(editor.get(key), false);

  const edits = state === 'present' ? editsOf(args, context) : [];
  const results = editor.edit(edits);
  const edited = state === 'absent' ? editor.remove(args) : results.length > 0;
  const result = edits.length > 0 ? results : editor.data;
  if (!file) return answer(result, edited);

  const writesWhole = state === 'present' && edits.length === 0;
  if (!edited && !writesWhole) return answer(result, false);
  const { text, data } = edited && editor.document ? editor.document : rewrite(file.document, editor.data, []);
  if (file.mode !== undefined && same(stored, data)) return answer(edits.length > 0 ? [] : result, false);
  const backupSuffix = args.backup ? (args.backup_ext ?? timeSuffix()) : undefined;
  return { ...answer(result, true), ...saveFile(file, text, backupSuffix, context) };
});

function editsOf(args: Arguments, context: ModuleContext): Edit[] {
  if (args.value === undefined) return (args.edits ?? []).map((edit) => checkEdit(edit, context));
  const action = args.update ? 'update' : args.append ? 'append' : args.insert ? 'insert' : 'put';
  return [{ ...args, action, value: /str|bool/.test(args.value_type) ? str(args.value) : args.value }];
}
