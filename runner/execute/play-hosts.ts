import { resolve } from 'node:path';
import { readSource } from '../../modules/sdk/paths.ts';
import { compareText } from '../../modules/values/equality.ts';
import { InputError } from '../../modules/values/errors.ts';
import { patiently } from '../../modules/values/regex/patience.ts';
import { keywordOf } from '../playbook/keywords.ts';
import type { Play, Task } from '../playbook/model.ts';
import { isFile } from '../playbook/paths.ts';
import { matchHosts } from '../template/host-patterns.ts';
import type { Templar } from '../template/templar.ts';
import type { Run } from './context.ts';
import { renderBoolean, renderNames, renderText } from './keywords.ts';

const ORDERS: Readonly<Record<string, (hosts: string[]) => string[]>> = {
  inventory: (hosts) => hosts,
  reverse_inventory: (hosts) => hosts.toReversed(),
  sorted: (hosts) => hosts.toSorted(compareText),
  reverse_sorted: (hosts) => hosts.toSorted(compareText).reverse(),
  shuffle: (hosts) =>
    hosts
      .map((host) => ({ host, lot: Math.random() }))
      .sort((a, b) => a.lot - b.lot)
      .map(({ host }) => host),
};

/** The hosts of a play within --limit: as matched, and in the play's `order`. */
export async function selectHosts(
  play: Play,
  templar: Templar,
  run: Run,
  quiet = false,
): Promise<{ patterns: string[]; hosts: string[]; ordered: string[] }> {
  const patterns = await renderNames(play.source.get('hosts'), templar);
  const limit = await limitOf(run);
  const matched = await match(
    patterns.length > 1 ? patterns.flatMap((pattern) => pattern.split(':')).join(',') : (patterns[0] ?? ''),
    run,
    quiet,
  );
  const keyword = keywordOf(play.source, 'order');
  const order = (await renderText(keyword, templar)) ?? 'inventory';
  const arrange = Object.hasOwn(ORDERS, order) ? ORDERS[order] : undefined;
  if (!arrange)
    throw new InputError(`order must be one of: ${Object.keys(ORDERS).join(', ')}, got: ${order}`, keyword?.place);
  const hosts = limit ? matched.filter((host) => limit.has(host)) : matched;
  return { patterns, hosts, ordered: arrange(hosts) };
}

/** The task that the play starts with to gather facts, if it does. */
export async function gatheringSteps(play: Play, templar: Templar, run: Run): Promise<Task[]> {
  const asked = await renderBoolean(keywordOf(play.source, 'gather_facts'), templar);
  return play.gatherFacts && (asked ?? run.settings.gathering !== 'explicit') ? [play.gatherFacts] : [];
}

export async function hostsInLimit(run: Run): Promise<Iterable<string>> {
  const { hosts } = run.variables.inventory;
  const limit = hosts.size > 0 ? await limitOf(run) : undefined;
  if (limit?.size === 0)
    throw new InputError('--limit matches no host of the inventory, so there are no hosts to target');
  return limit ?? hosts.keys();
}

/** Splits hosts by `serial`: sizes or percentages, the last of which repeats. */
export async function batchesOf(hosts: readonly string[], play: Play, templar: Templar): Promise<string[][]> {
  const sizes = await renderNames(play.source.get('serial'), templar);
  const batches: string[][] = [];
  for (let start = 0; start < hosts.length; start += batches.at(-1)?.length ?? 0) {
    const written = sizes[batches.length] ?? sizes.at(-1) ?? '0';
    const size = written.endsWith('%')
      ? Math.floor((hosts.length * Number(written.slice(0, -1))) / 100) || 1
      : Number(written);
    if (!Number.isInteger(size))
      throw new InputError(
        `serial takes whole numbers or percentages, got '${written}'`,
        keywordOf(play.source, 'serial')?.place,
      );
    batches.push(hosts.slice(start, size > 0 ? start + size : undefined));
  }
  return batches;
}

async function limitOf(run: Run): Promise<Set<string> | undefined> {
  const fromFile = (_all: string, name: string): string => {
    const path = resolve(run.cwd, name);
    if (!isFile(path)) throw new InputError(`what follows '@' in --limit must be a file, and ${path} is none`);
    return readSource(path).text.split(/\s+/).join(',');
  };
  const pattern = run.options.limit?.replace(/(?<=^|,)@([^,]+)/g, fromFile) ?? '';
  return /[^,\s]/.test(pattern) ? new Set(await match(pattern, run, false)) : undefined;
}

async function match(pattern: string, run: Run, quiet: boolean): Promise<string[]> {
  const {
    variables: { inventory },
    settings,
    warn,
  } = run;
  const otherwise = (term: string): string[] => {
    const implicit = inventory.find(term);
    if (implicit) return [implicit.name];
    const message = `Could not match '${term}' to any host or group`;
    if (settings.patternMismatch === 'error' && !quiet) throw new InputError(message);
    if (settings.patternMismatch === 'warning' && !quiet) warn(message);
    return [];
  };
  return patiently(run, () => matchHosts(pattern, inventory.membership(), otherwise));
}
