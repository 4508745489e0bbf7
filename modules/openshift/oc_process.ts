import { type Arguments, spec } from '#generated/specs/oc_process.js';
import { definitionsIn, parseManifest } from '../kubernetes/objects/load.ts';
import { InputError } from '../values/errors.ts';
import { isJsonObject, type JsonObject } from '../values/json.ts';
import { str } from '../values/text.ts';
import { textOf } from './client/inputs.ts';
import { type Found, Objects } from './client/objects.ts';
import { defineOcModule, Oc } from './client/oc.ts';
import { attempt, done } from './client/reply.ts';
import { applyCommand, store } from './client/store.ts';
import { settleParameters } from './template/parameters.ts';
import { recoverGenerated } from './template/recover.ts';
import { renderTemplate } from './template/render.ts';

const SECRET_NAME = /pass|secret|token|key/i;

export default defineOcModule(spec, async (args, oc) => {
  const { content, params, create, reconcile } = args;
  if (args.state === 'list') {
    const { reply } = await findTemplate(args, oc, 'find');
    return reply.stderr ? { ...reply, results: [], exists: false } : reply;
  }
  const assignments = Array.from(params?.keys() ?? [], (name) => `-p ${str(name)}=...`);
  const cmd = oc.command('process', content ? '-f -' : args.template_name, ...assignments);
  return attempt(cmd, async () => {
    const source = content
      ? { ...done(cmd), results: [parseTemplate(content)] as const }
      : (await findTemplate(args, oc, 'require')).reply;
    const [template] = source.results;
    const settled = settleParameters(template, params);
    if (!create && !reconcile) {
      const items = renderTemplate(template, settled.values);
      return { ...done(cmd), results: { apiVersion: 'v1', kind: 'List', metadata: {}, items } };
    }

    const values = new Map([...settled.values, ...(await recoverGenerated(oc, template, settled))]);
    for (const [name, value] of values) {
      if (textOf(value) && (settled.generated.has(name) || SECRET_NAME.test(name))) oc.secrets.add(textOf(value));
    }
    const changes: object[] = [];
    for (const definition of definitionsIn(renderTemplate(template, values))) {
      const { changed } = await store(oc, definition, reconcile ? 'patch' : 'keep');
      if (changed) changes.push({ ...done(applyCommand(oc)), kind: definition.kind });
    }
    if (!reconcile) return done(applyCommand(oc));
    return changes.length > 0 ? changes : source;
  });
});

function findTemplate(args: Arguments, oc: Oc, how: 'find' | 'require'): Promise<Found> {
  const [name, namespace] = (args.template_name ?? '').split('//').reverse();
  if (!name && how === 'require') throw new InputError('template_name and content are both empty');
  const reader = namespace ? new Oc({ ...args, namespace }, oc.context) : oc;
  return new Objects(reader, 'template', 'template.openshift.io/v1')[how]({ name });
}

function parseTemplate(content: string | JsonObject): JsonObject {
  const documents = typeof content === 'string' ? parseManifest({ name: 'content', text: content }) : [content];
  const [template, other] = documents.filter((document) => document !== null);
  if (other !== undefined || !isJsonObject(template) || template.kind !== 'Template') {
    throw new InputError('content must be one object of the kind Template');
  }
  return template;
}
