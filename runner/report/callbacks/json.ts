import type { Session } from '../../../modules/sdk/session.ts';
import { toValue } from '../../../modules/values/json.ts';
import { dumpJson } from '../../../modules/values/json-dump.ts';
import { lineAndColumn, type Place } from '../../../modules/values/place.ts';
import { type Dict, dictAt, dictOf, isDict } from '../../../modules/values/value.ts';
import type { ResultEvent, RunEvent } from '../../execute/events.ts';
import type { Settings } from '../../settings/settings.ts';
import { shownDiff, shownResult } from '../shown.ts';

interface Heading {
  readonly name: string;
  readonly id: string;
  readonly path: string | undefined;
  readonly duration: { readonly start: string; end?: string };
}

interface TaskEntry {
  readonly task: Heading;
  readonly hosts: Dict;
}

/** The one document that the callback `ansible.posix.json` prints at a run's end. */
export class JsonCallback {
  private readonly plays: { readonly play: Heading; readonly tasks: TaskEntry[] }[] = [];
  private readonly tasks = new Map<number, TaskEntry>();

  constructor(
    private readonly settings: Settings,
    private readonly session: Session,
    private readonly print: (text: string) => void,
  ) {}

  readonly handle = (event: RunEvent): void => {
    if (event.type === 'play') this.plays.push({ play: heading(event.name), tasks: [] });
    if (event.type === 'task') {
      const entry = { task: heading(event.task.name, event.task.place), hosts: new Map() };
      this.tasks.set(event.task.id, entry);
      this.plays.at(-1)?.tasks.push(entry);
    }
    if (event.type === 'result') this.record(event);
    if (event.type !== 'recap') return;
    const custom: Dict = this.settings.showCustomStats ? event.custom : new Map();
    const stats = Array.from(event.stats, ([host, { failed, ...counts }]) => [host, { ...counts, failures: failed }]);
    const document = toValue({
      plays: this.plays,
      stats: Object.fromEntries(stats),
      custom_stats: new Map([...custom].filter(([owner]) => owner !== '_run')),
      global_custom_stats: dictAt(custom, '_run'),
    });
    this.print(dumpJson(document, { indent: 4, sortKeys: true }));
  };

  private record(event: ResultEvent): void {
    const { task, host, status, result, verbose } = event;
    const diff = event.showDiff ? shownDiff(event, this.session) : undefined;
    const marks = dictOf({
      action: task.module,
      changed: result.get('changed') ?? false,
      _ansible_no_log: result.has('censored'),
      ...(verbose && { _ansible_verbose_always: true }),
      ...(status !== 'ok' && status !== 'changed' && { [status]: true }),
      ...(diff !== undefined && { diff }),
    });
    // A loop's items are in no other place here, so those of `debug` show what they were asked to.
    const items = event.looped && task.module === 'debug' ? result.get('results') : undefined;
    const shown = new Map([...shownResult(event, this.session), ...marks]);
    if (Array.isArray(items)) {
      const each = (item: Dict): Dict => shownResult({ ...event, result: item }, this.session);
      shown.set('results', items.filter(isDict).map(each));
    }
    const entry = this.tasks.get(task.id);
    entry?.hosts.set(host, shown);
    for (const ended of [entry?.task, this.plays.at(-1)?.play]) if (ended) ended.duration.end = now();
  }
}

function heading(name: string, place?: Place): Heading {
  const path = place && `${place.source.name}:${lineAndColumn(place).line}`;
  return { name, id: crypto.randomUUID(), path, duration: { start: now() } };
}

/** With Python's six digits. */
function now(): string {
  return new Date().toISOString().replace('Z', '000Z');
}
