import { splitScript } from '../../../modules/builtin/commands/script-line.ts';
import { str } from '../../../modules/values/text.ts';
import { type Dict, isDict, type Value } from '../../../modules/values/value.ts';
import type { ActionContext } from '../action.ts';
import { callModule } from '../launch/call.ts';
import { findSource, flag, withUpload } from './upload.ts';

export function copy(args: Dict, context: ActionContext): Promise<Dict> {
  const isLocal = !flag(args, 'remote_src', false) && (args.get('content') ?? null) === null;
  return callModule('copy', isLocal ? withSource(args, context) : args, context);
}

export function assemble(args: Dict, context: ActionContext): Promise<Dict> {
  const src = args.get('src');
  const isLocal = src && !flag(args, 'remote_src', true);
  return callModule(
    'assemble',
    isLocal ? withSource(new Map(args).set('src', `${str(src)}/`), context) : args,
    context,
  );
}

export function script(args: Dict, context: ActionContext): Promise<Dict> {
  const line = args.get('cmd') ?? args.get('_raw_params');
  const sent = line ? withUpload(args, findSource(context, 'files', splitScript(str(line))[0]), context) : args;
  return callModule('script', sent, context);
}

export function unarchive(args: Dict, context: ActionContext): Promise<Dict> {
  const isLocal = !flag(args, 'remote_src', false) && flag(args, 'copy', true);
  return callModule('unarchive', isLocal ? withSource(args, context) : args, context);
}

export function uri(args: Dict, context: ActionContext): Promise<Dict> {
  if (flag(args, 'remote_src', false)) return callModule('uri', args, context);
  const body = args.get('body');
  if (args.get('body_format') !== 'form-multipart' || !isDict(body))
    return callModule('uri', withSource(args, context), context);
  const locate = (field: Value): Value => {
    const name = isDict(field) && !field.get('content') && field.get('filename');
    return name ? new Map(field).set('filename', findSource(context, 'files', str(name))) : field;
  };
  return callModule(
    'uri',
    new Map(args).set('body', new Map(Array.from(body, ([name, field]) => [name, locate(field)]))),
    context,
  );
}

/** Finds `src` on the controller and attaches it. */
function withSource(args: Dict, context: ActionContext): Dict {
  const name = args.get('src');
  if (!name) return args;
  const path = findSource(context, 'files', str(name));
  return withUpload(args, str(name).endsWith('/.') ? `${path}/` : path, context).set('src', path);
}
