import { setTimeout as sleep } from 'node:timers/promises';
import type { Revision } from '../../kubernetes/client/release.ts';
import { covers, keysOf, same } from '../../kubernetes/model/compare.ts';
import { objectsAt, own, textAt } from '../../kubernetes/model/object.ts';
import { isJsonObject, type Json, type JsonObject } from '../../values/json.ts';
import { type Files, mappingIn } from '../chart/content.ts';
import { withoutNulls } from '../values/layers.ts';
import { readMapping } from '../values/read.ts';
import type { Deployment } from './deployment.ts';
import { readMark } from './mark.ts';
import { documentsOf, liveObject, objectsOf } from './objects.ts';

/** The files that helm stores in a form of its own. */
const PARSED = ['Chart.yaml', 'values.yaml', 'values.schema.json', 'Chart.lock'];

/** Whether the task needs a new revision. It renders only if the inputs leave that open. */
export async function needsRevision(wanted: Deployment): Promise<boolean> {
  const { before, chart, given, mark, args } = wanted;
  if (before?.status !== 'deployed') return true;
  if (args.force && (await forcingMatters(wanted, before))) return true;
  const marked = readMark(before);
  const sameFiles = chart.files !== undefined && marked?.digest === mark.digest;
  // Without these, a revision follows from what helm stores of its chart and from its values.
  const unseen = mark.rewritten || marked?.rewritten || (marked?.reused && !mark.reused);
  const isKnown = sameFiles || (chart.files !== undefined && isStored(chart.files, before.chart, mark.reused));
  if (isKnown && !unseen && given.sure && sameValues(wanted, before.values, wanted.values)) return false;
  const version = mappingIn(chart.files, 'Chart.yaml').version;
  if (typeof version === 'string' && version !== textAt(before.chart, 'metadata.version')) return true;

  const draft = await wanted.rendered();
  if (!sameValues(wanted, before.values, draft.values)) return true;
  const comparable = 'templates' in before.chart && 'templates' in draft.chart;
  const withDefaults = !mark.reused && !marked?.reused;
  if (
    !sameFiles &&
    !same(contentOf(before.chart, comparable, withDefaults), contentOf(draft.chart, comparable, withDefaults))
  ) {
    return true;
  }
  const hasSubcharts = !chart.files || [...chart.files.keys()].some((name) => name.startsWith('charts/'));
  const hadSubcharts = /^# Source: [^/]+\/charts\//m.test(before.manifest);
  const settled = sameFiles || (comparable && !hasSubcharts && !hadSubcharts);
  return unseen || !settled ? rendersOtherwise(wanted, before) : false;
}

function sameValues({ reuse }: Deployment, old: JsonObject, now: JsonObject): boolean {
  return reuse?.includes('reuse') ? same(withoutNulls(old), withoutNulls(now)) : same(old, now);
}

/** Whether the files are, one for one, the chart that helm stored. A subchart or an ignored file means no. */
function isStored(files: Files, stored: JsonObject, ignoreDefaults: boolean): boolean {
  const holds = (name: string, data: Json | undefined): boolean => {
    const { values, sure } = readMapping(files.get(name) ?? Buffer.alloc(0));
    return sure && same(values, data ?? {});
  };
  const plain = [...files].filter(([name]) => !PARSED.includes(name));
  return (
    same(Object.fromEntries(plain.map(([name, content]) => [name, content.toString('base64')])), filesOf(stored)) &&
    files.get('values.schema.json')?.toString('base64') === textAt(stored, 'schema') &&
    holds('Chart.yaml', stored.metadata) &&
    (ignoreDefaults || holds('values.yaml', stored.values))
  );
}

/** What counts of a stored chart. Helm 4 also stores when each file was written. */
function contentOf(chart: JsonObject, whole: boolean, withDefaults: boolean): Json {
  if (!whole) return ['name', 'version', 'appVersion'].map((field) => textAt(chart, `metadata.${field}`) ?? '');
  return [chart.metadata ?? {}, filesOf(chart), chart.schema ?? '', (withDefaults && chart.values) || {}];
}

function filesOf(chart: JsonObject): JsonObject {
  const files = [...objectsAt(chart, 'templates'), ...objectsAt(chart, 'files')];
  return Object.fromEntries(files.map(({ name, data }) => [name, data ?? '']));
}

/** Whether the manifest differs, in more than what differs every time: random text, the time, the revision's number. */
async function rendersOtherwise(wanted: Deployment, before: Revision): Promise<boolean> {
  const [old, first] = [renderedBy(before), renderedBy(await wanted.rendered())];
  if (same(old, first)) return false;
  // So that a time in seconds differs too.
  await sleep(1000 - (Date.now() % 1000));
  const second = renderedBy(await wanted.render());
  const counted = (text: string): string =>
    text.replace(/\d+/g, (digits) => (Number(digits) === before.number ? String(wanted.number) : digits));
  const differs = (was: Json | undefined, one: Json | undefined, other: Json | undefined): boolean => {
    if (same(was, one)) return false;
    if (isJsonObject(was) && isJsonObject(one)) {
      return keysOf(was, one).some((key) => differs(own(was, key), own(one, key), own(other, key)));
    }
    const [olds, ones, others] = [was, one, other].map(partsOf);
    if (olds && ones && olds.length === ones.length && (Array.isArray(was) || olds.length > 1)) {
      return olds.some((part, at) => differs(part, ones[at], others?.[at]));
    }
    const isScalar = typeof was !== 'object' && typeof one !== 'object';
    if (was === undefined || one === undefined || !isScalar) return true;
    return same(one, other) && counted(String(was)) !== String(one);
  };
  return differs(old, first, second);
}

function partsOf(value: Json | undefined): Json[] | undefined {
  return typeof value === 'string' ? value.split('\n') : Array.isArray(value) ? value : undefined;
}

function renderedBy({ manifest, hooks }: Revision): Json[] {
  return [documentsOf(manifest), hooks.flatMap(documentsOf)];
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
