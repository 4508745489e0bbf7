import { spec } from '#generated/specs/heat_resolve.js';
import { under } from '../sdk/files/status.ts';
import { defineModule } from '../sdk/module.ts';
import { readSource } from '../sdk/paths.ts';
import { patiently } from '../values/regex/patience.ts';
import { readDocument, resolveTemplate } from './resolve.ts';

export default defineModule(spec, async ({ template = null, src, ...inputs }, context) => {
  const source = src === undefined ? undefined : readSource(under(context.cwd, src));
  const document = source ? readDocument(source.text, source.name) : template;
  return { resolved: await patiently(context, () => resolveTemplate(document, inputs, context.warn)) };
});
