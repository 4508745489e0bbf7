import { isUrl } from '../../../modules/kubernetes/task/definitions.ts';
import { decodeFile } from '../../../modules/sdk/files/text.ts';
import { describeError, InputError } from '../../../modules/values/errors.ts';
import { str } from '../../../modules/values/text.ts';
import { type Dict, isDict, typeName, type Value } from '../../../modules/values/value.ts';
import { loadYamlDocuments } from '../../../modules/values/yaml/load.ts';
import { requireFile } from '../../template/find-file.ts';
import { withoutOmitted } from '../../template/older/omit.ts';
import type { ActionContext } from '../action.ts';
import { findSource, flag } from '../files/upload.ts';

const SOURCES = ['resource_definition', 'definition', 'inline', 'src', 'template'];

/** Replaces `template`, or a `src` on the controller, with the documents that it holds. */
export async function withDefinitions(args: Dict, context: ActionContext, srcOnController: boolean): Promise<void> {
  const [source, ...rivals] = SOURCES.filter((name) => (args.get(name) ?? null) !== null);
  // The module refuses several sources by name.
  if (source === undefined || rivals.length > 0) return;
  const given = args.get(source) ?? null;
  const documents: Value[] = [];
  if (source === 'template') {
    for (const template of Array.isArray(given) ? given : [given]) documents.push(await render(template, context));
  } else if (source === 'src' && srcOnController && given && !isUrl(str(given))) {
    const path = findSource(context, 'files', str(given));
    documents.push(parse(path, decodeFile(context.templar.surroundings.readFile(path), path)));
  } else return;
  args.delete(source);
  args.set('resource_definition', documents);
}

async function render(template: Value, { templar }: ActionContext): Promise<Value[]> {
  const options: Dict = isDict(template) ? template : new Map([['path', template]]);
  const name = options.get('path');
  if (isDict(template) && !name) throw new InputError("a template that is a dict needs a 'path'");
  if (typeof name !== 'string') {
    throw new InputError(
      `a template must be a file's name or a dict with one as its 'path', got ${typeName(name ?? null)}`,
    );
  }
  const text = (option: string): string | undefined =>
    options.get(option) ? str(options.get(option) ?? null) : undefined;
  const path = requireFile(templar.surroundings, 'templates', name);
  const syntax = {
    block_start_string: text('block_start_string'),
    block_end_string: text('block_end_string'),
    variable_start_string: text('variable_start_string'),
    variable_end_string: text('variable_end_string'),
    newline_sequence: text('newline_sequence')?.replaceAll('\\n', '\n').replaceAll('\\r', '\r'),
    trim_blocks: flag(options, 'trim_blocks', true),
    lstrip_blocks: flag(options, 'lstrip_blocks', false),
  };
  const documents = parse(`${path} (as rendered)`, await templar.renderFile(path, { name, syntax }));
  return documents.map((document) => withoutOmitted(document, templar.surroundings));
}

/** The error gets no place of its own, since the reporter would print that line, and it may hold a secret. */
function parse(name: string, text: string): Value[] {
  try {
    return loadYamlDocuments({ name, text }, { manifest: true });
  } catch (error) {
    throw new InputError(`Failed to load resource definition: ${describeError(error)}`);
  }
}
