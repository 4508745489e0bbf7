import { spec } from '#generated/specs/heat_resolve.js';
import { under } from '../sdk/files/status.ts';
import { defineModule } from '../sdk/module.ts';
import { readSource } from '../sdk/paths.ts';
import { readDocument, resolveTemplate } from './resolve.ts';

export default defineModule(spec, ({ template = null, src, ...inputs }, { cwd, warn }) => {
  const source = src === undefined ? undefined : readSource(under(cwd, src));
  return { resolved: resolveTemplate(source ? readDocument(source.text, source.name) : template, inputs, warn) };
});
