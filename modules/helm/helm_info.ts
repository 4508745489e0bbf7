import { spec } from '#generated/specs/helm_info.js';
import type { Release, Revision } from '../kubernetes/client/release.ts';
import { objectAt } from '../kubernetes/model/object.ts';
import { defineModule } from '../sdk/module.ts';
import { InputError } from '../values/errors.ts';
import { isJsonObject, type JsonObject } from '../values/json.ts';
import { parseJson } from '../values/json-parse.ts';
import { releaseOf, withReleaseHelm } from './program/cluster.ts';
import type { Helm } from './program/run.ts';
import { documentsOf } from './release/objects.ts';
import { statusOf } from './release/status.ts';
import { readRelease, storedRevision } from './release/storage.ts';
import { layOver } from './values/layers.ts';

const STATES = ['all', 'deployed', 'failed', 'pending', 'superseded', 'uninstalled', 'uninstalling'];

export default defineModule(spec, (args, context) => {
  const states = args.release_state.length > 0 ? args.release_state : ['deployed', 'failed'];
  const unknown = states.find((state) => !STATES.includes(state));
  if (unknown !== undefined) throw new InputError(`release_state may hold ${STATES.join(', ')}, got: ${unknown}`);
  const release = releaseOf(args, context);
  return withReleaseHelm(release, async (helm) => {
    const revision = await readRelease(helm, release);
    if (!revision || !states.some((state) => state === 'all' || revision.status.startsWith(state))) return {};
    const values = args.get_all_values ? await allValues(helm, release, revision) : revision.values;
    const { manifest, hooks, notes } = revision;
    const contents = { manifest: documentsOf(manifest), hooks: hooks.flatMap(documentsOf) };
    return { status: { ...statusOf(release, revision, values), ...contents, notes: notes && `NOTES:\n${notes}\n` } };
  });
});

async function allValues(helm: Helm, release: Release, revision: Revision): Promise<JsonObject> {
  // Helm does not know a revision that a plan only predicts.
  const isPredicted = helm.context.planned && (await storedRevision(helm, release))?.number !== revision.number;
  if (isPredicted) return layOver(objectAt(revision.chart, 'values'), revision.values);
  const { stdout } = await helm.run({
    words: 'get values',
    flags: { all: true, output: 'json' },
    operands: [release.name],
  });
  const values = parseJson(stdout);
  return isJsonObject(values) ? values : {};
}
