import { splitScript } from '../../../modules/builtin/commands/script-line.ts';
import { str } from '../../../modules/values/text.ts';
import { type Dict, isDict, type Value } from '../../../modules/values/value.ts';
import type { ActionContext } from '../action.ts';
import { findSource, flag, withUpload } from './upload.ts';

export function copy(args: Dict, context: ActionContext): Promise<Dict> {
  const isLocal = !flag(args, 'remote_src', false) && (args.get('content') ?? null) === null;
  return context.runModule('copy', isLocal ? withSource(args, context) : args);
}

export function assemble(args: Dict, context: ActionContext): Promise<Dict> {
  const src = args.get('src');
  const isLocal = src && !flag(args, 'remote_src', true);
  return context.runModule('assemble', isLocal ? withSource(new Map(args).set('src', `${str(src)}/`), context) : args);
}

export function script(args: Dict, context: ActionContext): Promise<Dict> {
  const line = args.get('cmd') ?? args.get('_raw_params');
  const sent = line ? withUpload(args, findSource(context, 'files', splitScript(str(line))[0]), context) : args;
  return context.runModule('script', sent);
}

export function unarchive(args: Dict, context: ActionContext): Promise<Dict> {
  const isLocal = !flag(args, 'remote_src', false) && flag(args, 'copy', true);
  return context.runModule('unarchive', isLocal ? withSource(args, context) : args);
}

export function uri(args: Dict, context: ActionContext): Promise<Dict> {
  if (flag(args, 'remote_src', false)) return context.runModule('uri', args);
  const body = args.get('body');
  if (args.get('body_format') !== 'form-multipart' || !isDict(body))
    return context.runModule('uri', withSource(args, context));
  const locate = (field: Value): Value => {
    const name = isDict(field) && !field.get('content') && field.get('filename');
    return name ? new Map(field).set('filename', findSource(context, 'files', str(name))) : field;
  };
  return context.runModule(
    'uri',
    new Map(args).set('body', new Map(Array.from(body, ([name, field]) => [name, locate(field)]))),
  );
}

/** Finds `src` on the controller and attaches it. */
function withSource(args: Dict, context: ActionContext): Dict {
  const name = args.get('src');
  if (!name) return args;
  const path = findSource(context, 'files', str(name));
  return withUpload(args, str(name).endsWith('/.') ? `${path}/` : path, context).set('src', path);
}
