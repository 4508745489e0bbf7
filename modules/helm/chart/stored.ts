import { same } from '../../kubernetes/model/compare.ts';
import { objectsAt, textAt } from '../../kubernetes/model/object.ts';
import type { Json, JsonObject } from '../../values/json.ts';
import { readMapping } from '../values/read.ts';
import type { Files } from './content.ts';

// The chart in a revision's record. It has no subcharts, and one read through helm has only its metadata.

/** The template that makes whole numbers of values. Helm renders the deepest path first, and this is below any subchart's. */
export const CONVERTER = `templates/${'0/'.repeat(24)}playshift-whole-numbers.yaml`;

/** The files that helm stores in a form of its own. */
const PARSED = ['Chart.yaml', 'values.yaml', 'values.schema.json', 'Chart.lock'];

/** Whether the files are, one for one, the chart that helm stored. A subchart or an ignored file means no. */
export function isStored(files: Files, stored: JsonObject, ignoreDefaults: boolean): boolean {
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

/** Whether two stored charts are the same, as far as both are known. Helm 4's times of writing do not count. */
export function sameStored(one: JsonObject, other: JsonObject, ignoreDefaults: boolean): boolean {
  const contentOf = (chart: JsonObject): Json =>
    isWhole(one) && isWhole(other)
      ? [chart.metadata ?? {}, filesOf(chart), chart.schema ?? '', (!ignoreDefaults && chart.values) || {}]
      : ['name', 'version', 'appVersion'].map((field) => textAt(chart, `metadata.${field}`) ?? '');
  return same(contentOf(one), contentOf(other));
}

export function isWhole(chart: JsonObject): boolean {
  return 'templates' in chart;
}

function filesOf(chart: JsonObject): JsonObject {
  const files = [...objectsAt(chart, 'templates'), ...objectsAt(chart, 'files')];
  return Object.fromEntries(files.filter(({ name }) => name !== CONVERTER).map(({ name, data }) => [name, data ?? '']));
}
