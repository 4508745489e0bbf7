import { statSync } from 'node:fs';
import { basename } from 'node:path';
import { spec as copySpec } from '#generated/specs/copy.js';
import { spec } from '#generated/specs/template.js';
import { Upload } from '../../../modules/builtin/copying/upload.ts';
import { argumentNames } from '../../../modules/sdk/arguments.ts';
import { codecFor } from '../../../modules/sdk/files/encoding.ts';
import { PERMISSION_BITS } from '../../../modules/sdk/files/mode.ts';
import { defineModule } from '../../../modules/sdk/module.ts';
import { runModule } from '../../../modules/sdk/run.ts';
import { toDict } from '../../../modules/values/json.ts';
import { str } from '../../../modules/values/text.ts';
import type { Dict } from '../../../modules/values/value.ts';
import { DEFAULT_SYNTAX } from '../../template/syntax/options.ts';
import type { ActionContext } from '../action.ts';
import { callModule } from '../launch/call.ts';
import { findSource } from './upload.ts';

/** Renders on the controller, and has `copy` put the result in place. */
export async function template(raw: Dict, context: ActionContext): Promise<Dict> {
  if (raw.get('state')) return toDict({ changed: false, failed: true, msg: "template takes no 'state'" });
  if (!raw.get('src') || !raw.get('dest'))
    return toDict({ changed: false, failed: true, msg: 'src and dest are required' });
  const render = defineModule(spec, async (args) => {
    const path = findSource(context, 'templates', args.src);
    const newline_sequence = args.newline_sequence.replace('\\r', '\r').replace('\\n', '\n');
    // Compiled templates are cached by their syntax, so it must not vary with `dest` or `mode`.
    const syntax = Object.fromEntries(Object.entries(args).filter(([name]) => Object.hasOwn(DEFAULT_SYNTAX, name)));
    const text = await context.templar.renderFile(path, {
      name: args.src,
      destination: args.dest,
      syntax: { ...syntax, newline_sequence },
    });
    const content = codecFor(args.output_encoding).encode(text);
    const upload = new Upload([
      { kind: 'file', path: basename(path), mode: statSync(path).mode & PERMISSION_BITS, content },
    ]);
    const shared: Dict = new Map([...raw].filter(([name]) => argumentNames(copySpec.schema).has(str(name))));
    return Object.fromEntries(await callModule('copy', shared.set('src', path).set('_upload', upload), context));
  });
  return runModule(render, raw, context);
}
