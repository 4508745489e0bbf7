import { spec } from '#generated/specs/oc_label.js';
import type { KubeObject } from '../kubernetes/model/object.ts';
import { InputError } from '../values/errors.ts';
import { narrows, Objects } from './client/objects.ts';
import { defineOcModule } from './client/oc.ts';
import { done } from './client/reply.ts';

export default defineOcModule(spec, async ({ state, kind, name, selector, labels = [] }, oc) => {
  const objects = new Objects(oc, kind);
  const query = { name, selector };
  if (state !== 'list' && !narrows(query)) throw new InputError(`state is ${state}, but there is no name or selector`);
  const found = await (state === 'list' || state === 'absent' ? objects.find(query) : objects.require(query));
  if (state === 'list') return found.reply.stderr ? { item_count: 1, labels: [{}] } : summary(found.objects);

  const given = new Map(labels.map(({ key, value }) => [key, value]));
  const relabel = ({ metadata }: KubeObject): void => {
    const kept = state === 'present' ? [] : Object.entries(metadata.labels ?? {}).filter(([key]) => !given.has(key));
    const entries = state === 'absent' ? kept : [...kept, ...given];
    if (metadata.labels || entries.length > 0) metadata.labels = Object.fromEntries(entries);
  };
  const labelled: KubeObject[] = [];
  for (const live of found.objects) labelled.push((await objects.edit(live, relabel)).after);

  if (state === 'present') return { ...found.reply, results: summary(labelled) };
  const words = labels.map(({ key, value }) => (state === 'add' ? `${key}=${value}` : `${key}-`));
  return oc.changed ? done(objects.command('label', query, ...words, state === 'add' ? '--overwrite' : '')) : undefined;
});

function summary(objects: readonly KubeObject[]): object {
  return { item_count: objects.length, labels: objects.map(({ metadata }) => metadata.labels ?? {}) };
}
