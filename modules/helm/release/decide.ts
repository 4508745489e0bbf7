import type { Revision } from '../../kubernetes/client/release.ts';
import { covers, same } from '../../kubernetes/model/compare.ts';
import { textAt } from '../../kubernetes/model/object.ts';
import type { JsonObject } from '../../values/json.ts';
import { mappingIn } from '../chart/content.ts';
import { isStored, isWhole, sameStored } from '../chart/stored.ts';
import { withoutNulls } from '../values/layers.ts';
import type { Deployment } from './deployment.ts';
import { readMark } from './mark.ts';
import { liveObject, objectsOf } from './objects.ts';
import { renderedBy, rendersOtherwise } from './rendering.ts';

/** Whether the task needs a new revision. It renders only if the inputs leave that open. */
export async function needsRevision(wanted: Deployment): Promise<boolean> {
  const { before, given, mark, args } = wanted;
  const { files } = wanted.chart;
  if (before?.status !== 'deployed') return true;
  const { version } = mappingIn(files, 'Chart.yaml');
  if (typeof version === 'string' && version !== textAt(before.chart, 'metadata.version')) return true;
  if (args.force && (await forcingMatters(wanted, before))) return true;

  const marked = readMark(before);
  const sameFiles = files !== undefined && marked?.digest === mark.digest;
  const hasSubcharts =
    !files ||
    [...files.keys()].some((name) => name.startsWith('charts/')) ||
    /^# Source: [^/]+\/charts\//m.test(before.manifest);
  // Helm stores a number as a float, which rounds the largest.
  const rounded = given.wholeNumbers.some(({ value }) => typeof value === 'bigint');
  // Without these, a revision follows from its chart and its values.
  const unseen = rounded || mark.rewritten || marked?.rewritten || (marked?.reused && !mark.reused);
  const sameChart = sameFiles || (files && !hasSubcharts && isStored(files, before.chart, mark.reused));
  if (sameChart && !unseen && given.sure && sameValues(wanted, before.values, wanted.values)) return false;

  const draft = await wanted.rendered();
  if (!sameValues(wanted, before.values, draft.values)) return true;
  if (!sameFiles && !sameStored(before.chart, draft.chart, mark.reused || marked?.reused === true)) return true;
  const settled = sameFiles || (!hasSubcharts && isWhole(before.chart) && isWhole(draft.chart));
  return unseen || !settled ? rendersOtherwise(wanted, before) : false;
}

function sameValues({ reuse }: Deployment, old: JsonObject, now: JsonObject): boolean {
  return reuse?.includes('reuse') ? same(withoutNulls(old), withoutNulls(now)) : same(old, now);
}

/** `force` deploys again whenever that would do something: run a hook, render anew, or put back what has drifted. */
async function forcingMatters(wanted: Deployment, before: Revision): Promise<boolean> {
  const { release, args } = wanted;
  if (!args.disable_hook && before.hooks.some((hook) => /(?:pre|post)-upgrade/.test(hook))) return true;
  if (!same(renderedBy(before), renderedBy(await wanted.rendered()))) return true;
  const objects = await objectsOf(release, before.manifest);
  const intact = await Promise.all(objects.map(async (object) => covers(await liveObject(release, object), object)));
  return intact.includes(false);
}
