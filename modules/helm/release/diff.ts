import { structuredPatch } from 'diff';
import type { ReleaseChange, Revision } from '../../kubernetes/client/release.ts';
import { describeObject, textAt } from '../../kubernetes/model/object.ts';
import { diffOf } from '../../kubernetes/model/outcome.ts';
import { MASK } from '../../kubernetes/model/redact.ts';
import { isJsonObject, type Json, toValue } from '../../values/json.ts';
import { dumpYaml } from '../../values/yaml/dump.ts';
import { maskTexts, scalarsOf } from '../program/privacy.ts';
import { documentsOf } from './objects.ts';

const SECRET_KEY = /(?:pass(?:word|wd|phrase)?|secret|token|(?:api|access|private|secret)[-_]?key|credentials?)$/i;
/** Past this many differing lines, finding the shortest diff takes too long to be worth it. */
const MAX_EDITS = 5000;
const CONTEXT = 1_000_000;

/** A result's `diff`: the chart's version, and the fields that change in each object, with secrets masked. */
export function diffFor({ release, before, after, objects }: ReleaseChange): { prepared: string } {
  const [old, now] = [secretsOf(before), secretsOf(after)];
  const shown = (side: Json | undefined, label: string): string => {
    const maskFor = (text: string): string => (old.has(text) && now.has(text) ? MASK : `${MASK} (${label})`);
    const masked = mapTexts(side ?? {}, (text) => byLine(maskTexts(text, [...old, ...now], maskFor)));
    return Object.keys(masked ?? {}).length > 0
      ? dumpYaml(toValue(masked), { defaultFlowStyle: false, width: -1 })
      : '';
  };
  const sections = objects.map((change) => {
    const sides = diffOf({ changed: true, before: change.before, after: change.after });
    const lines = changedLines(shown(sides.before, 'before'), shown(sides.after, 'after'));
    return [`@@ ${change.verb} ${describeObject(change.kind, change)} @@`, ...lines];
  });
  const subject = `release ${release.namespace}/${release.name}`;
  const header = [`--- before: ${subject}, ${summary(before)}`, `+++ after: ${subject}, ${summary(after)}`];
  return { prepared: `${[...header, ...sections.flat()].join('\n')}\n` };
}

function summary(revision: Revision | undefined): string {
  if (!revision) return 'absent';
  const chart = ['name', 'version'].map((field) => textAt(revision.chart, `metadata.${field}`)).join('-');
  return `revision ${revision.number} of ${chart}, ${revision.status}`;
}

/** A file in a ConfigMap is shown as a list of its lines, so that the one that changed stands out. */
function byLine(text: string): Json {
  return text.includes('\n') ? text.split('\n') : text;
}

function changedLines(before: string, after: string): string[] {
  const patch = structuredPatch('', '', before, after, '', '', { context: CONTEXT, maxEditLength: MAX_EDITS });
  const whole = (sign: string, text: string): string[] => text.split('\n').flatMap((line) => (line ? sign + line : []));
  return patch?.hunks.flatMap(({ lines }) => lines) ?? [...whole('-', before), ...whole('+', after)];
}

/** The values that a chart may also have put outside a Secret: those that one holds, and those named like a secret. */
function secretsOf(revision: Revision | undefined): Set<string> {
  const secrets = documentsOf(revision?.manifest ?? '').filter((document) => textAt(document, 'kind') === 'Secret');
  const held = new Set(
    secrets.filter(isJsonObject).flatMap(({ data = null, stringData = null }) => scalarsOf([data, stringData])),
  );
  const isHeld = (text: string): boolean => held.has(text) || held.has(Buffer.from(text).toString('base64'));
  return new Set([...scalarsOf(revision?.values).filter(isHeld), ...namedSecrets(revision?.values)]);
}

function namedSecrets(values: Json | undefined): string[] {
  if (typeof values !== 'object' || values === null) return [];
  // A variable, as charts list them.
  if (SECRET_KEY.test(textAt(values, 'name') ?? '') && isJsonObject(values)) return scalarsOf(values.value);
  return Object.entries(values).flatMap(([key, value]) =>
    SECRET_KEY.test(key) && typeof value !== 'object' ? scalarsOf(value) : namedSecrets(value),
  );
}

function mapTexts(data: Json, change: (text: string) => Json): Json {
  if (typeof data === 'string') return change(data);
  if (Array.isArray(data)) return data.map((item) => mapTexts(item, change));
  if (!isJsonObject(data)) return data;
  return Object.fromEntries(
    Object.entries(data).flatMap(([key, item]) => (item === undefined ? [] : [[key, mapTexts(item, change)]])),
  );
}
