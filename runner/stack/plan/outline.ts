import { isAbsolute, relative } from 'node:path';
import { same } from '../../../modules/kubernetes/model/compare.ts';
import { type Json, toValue } from '../../../modules/values/json.ts';
import { lineAndColumn, type Place } from '../../../modules/values/place.ts';
import { counted } from '../../../modules/values/text.ts';
import { dictOf } from '../../../modules/values/value.ts';
import { dumpYaml } from '../../../modules/values/yaml/dump.ts';
import { diffLines } from '../../report/diff.ts';
import { remainderLines } from '../prune/lines.ts';
import { describe } from '../reference.ts';
import type { PlannedChange } from './changes.ts';
import type { Drift } from './drift.ts';
import { ACTIONS, countOf } from './json.ts';
import type { Plan } from './plan.ts';

/** A plan in words, which text and markdown lay out in their own ways. */
export interface Outline {
  readonly clusters: readonly { readonly title: string; readonly entries: readonly Entry[] }[];
  readonly notes: readonly { readonly title: string; readonly lines: readonly string[] }[];
  readonly summary: string;
}

export interface Entry {
  readonly action: PlannedChange['action'];
  readonly subject: string;
  /** Its task, and whatever else is special. */
  readonly detail: string;
  readonly diff: readonly string[];
}

const CONTEXT_LINES = 6;

export function outlineOf(plan: Plan, cwd: string, mask: (text: string) => string): Outline {
  const { changes, unpredicted, files, failures, stack } = plan;
  const at = (task: string | undefined, place: Place | undefined): string =>
    [task, place && `(${shortPath(place.source.name, cwd)}:${lineAndColumn(place).line})`].filter(Boolean).join(' ');
  const entryOf = (change: PlannedChange): Entry => ({
    action: change.action,
    subject: describe({ ...change, cluster: '' }),
    detail: mask([at(change.task?.name, change.task?.place), ...remarksOn(change)].filter(Boolean).join('; ')),
    diff: change.action === 'create' || change.action === 'update' ? linesOf(change) : [],
  });
  const clusters = [...new Set(changes.map(({ cluster }) => cluster))].map((server) => {
    const own = changes.filter(({ cluster }) => cluster === server);
    const context = own[0]?.context;
    return { title: `Cluster ${context ? `${context} (${server})` : server}`, entries: own.map(entryOf) };
  });
  const notes = [
    { title: `Stack ${stack?.title}`, lines: stack ? remainderLines(stack, stack.prunes) : [] },
    { title: 'Changed by someone else since the last run', lines: stack?.drift.map(describeDrift) ?? [] },
    { title: 'Files that would change', lines: files.map((file) => shortPath(file, cwd)) },
    { title: 'Not predicted', lines: unpredicted.map(({ task, place, reason }) => `${at(task, place)}: ${reason}`) },
    {
      title: 'The run would fail',
      lines: failures.map(({ task, place, message }) => [at(task, place), message].filter(Boolean).join(': ')),
    },
  ];
  const counts = ACTIONS.filter((action) => action !== 'prune' || stack?.prunes).map(
    (action) => `${countOf(plan, action)} to ${action}`,
  );
  const summary = [
    changes.length > 0 || plan.exitCode !== 0 ? `Plan: ${counts.join(', ')}` : 'Plan: no changes',
    plan.exitCode !== 0 && ', before the run fails',
    unpredicted.length > 0 && `. ${counted(unpredicted.length, 'task')} not predicted`,
  ];
  return {
    clusters,
    notes: notes.flatMap(({ title, lines }) => (lines.length > 0 ? { title, lines: lines.map(mask) } : [])),
    summary: `${summary.filter(Boolean).join('')}.`,
  };
}

function remarksOn({ release, recreated, hidden }: PlannedChange): (string | false | undefined)[] {
  return [release && `in the release ${release}`, recreated && 'deleted and made again', hidden && 'hidden by no_log'];
}

function linesOf({ diff }: PlannedChange): string[] {
  const yaml = (side: Json | undefined): string =>
    side === undefined || same(side, {}) ? '' : dumpYaml(toValue(side), { defaultFlowStyle: false, width: -1 });
  const lines = diffLines(dictOf({ before: yaml(diff.before), after: yaml(diff.after) }), CONTEXT_LINES).slice(2, -1);
  return lines.flatMap((line, at) => (!line.startsWith('@@') ? line.replace(/^[-+ ]/, '$& ') : at > 0 ? '  ...' : []));
}

function describeDrift({ member, change, fields }: Drift): string {
  const paths = fields.map(({ path, by }) => (by.length > 0 ? `${path} (by ${by.join(', ')})` : path));
  return `${describe(member)}: ${change === 'edited' ? paths.join(', ') : change}`;
}

function shortPath(path: string, cwd: string): string {
  return isAbsolute(path) && path.startsWith(`${cwd}/`) ? relative(cwd, path) : path;
}
