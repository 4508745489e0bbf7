import { relative } from 'node:path';
import { lineAndColumn, type Place } from '../../modules/values/place.ts';
import { counted } from '../../modules/values/text.ts';
import type { Findings, Route } from './findings.ts';

/** The shape of `check --json`. */
export interface CheckReport {
  readonly findings: readonly { severity: string; message: string; file?: string; line?: number; column?: number }[];
  readonly errors: number;
  readonly warnings: number;
  readonly tasks: Readonly<Record<Route | 'total', number>>;
  /** The plugins behind the tasks that are not native, each with its number of tasks. */
  readonly plugins: Readonly<Record<'python' | 'unavailable', Readonly<Record<string, number>>>>;
}

export function reportOf(found: Findings, cwd: string): CheckReport {
  const where = (place: Place): object => ({
    file: relative(cwd, place.source.name).startsWith('..') ? place.source.name : relative(cwd, place.source.name),
    ...lineAndColumn(place),
  });
  const findings = found
    .sorted()
    .map(({ severity, message, place }) => ({ severity, message, ...(place && where(place)) }));
  const errors = findings.filter(({ severity }) => severity === 'error').length;
  const routes = [...found.routes.values()];
  const tasks = (route: Route): typeof routes => routes.filter((task) => task.route === route);
  const plugins = (route: Route): Record<string, number> => {
    const counts = new Map<string, number>();
    for (const name of tasks(route).flatMap((task) => task.plugins)) counts.set(name, (counts.get(name) ?? 0) + 1);
    return Object.fromEntries([...counts].sort(([, a], [, b]) => b - a));
  };
  return {
    findings,
    errors,
    warnings: findings.length - errors,
    tasks: {
      total: routes.length,
      native: tasks('native').length,
      python: tasks('python').length,
      wrap: tasks('wrap').length,
      unavailable: tasks('unavailable').length,
    },
    plugins: { python: plugins('python'), unavailable: plugins('unavailable') },
  };
}

export function reportText({ findings, errors, warnings, tasks, plugins }: CheckReport): string {
  const named = (counts: Readonly<Record<string, number>>): string => {
    const list = Object.entries(counts).map(([name, number]) => (number > 1 ? `${name} ×${number}` : name));
    return list.length > 0 ? `: ${list.join(', ')}` : '';
  };
  return [
    ...findings.map(
      ({ severity, message, file, line, column }) =>
        `${file ? `${file}:${line}:${column}: ` : ''}${severity}: ${message}`,
    ),
    ...(findings.length > 0 ? [''] : []),
    `${counted(errors, 'error')}, ${counted(warnings, 'warning')}. Of ${counted(tasks.total, 'task')}:`,
    `  ${tasks.native} run natively`,
    `  ${tasks.python} run through Python${named(plugins.python)}`,
    ...(tasks.wrap > 0 ? [`  ${tasks.wrap} act on other hosts, and need playshift wrap`] : []),
    `  ${tasks.unavailable} cannot run${named(plugins.unavailable)}`,
  ].join('\n');
}
