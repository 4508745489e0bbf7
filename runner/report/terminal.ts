import type { Session } from '../../modules/sdk/session.ts';
import { compareText } from '../../modules/values/equality.ts';
import { dumpJson } from '../../modules/values/json-dump.ts';
import { describePlace } from '../../modules/values/place.ts';
import { str } from '../../modules/values/text.ts';
import type { Dict } from '../../modules/values/value.ts';
import { dumpYaml } from '../../modules/values/yaml/dump.ts';
import type { Problem, ResultEvent, RunEvent, TaskInfo } from '../execute/events.ts';
import { COUNTS, type HostStats } from '../execute/stats.ts';
import type { Settings } from '../settings/settings.ts';
import { diffLines } from './diff.ts';
import { excerpt } from './excerpt.ts';
import type { Colour, Page } from './screen.ts';
import { shownDiff, shownLabel, shownResult } from './shown.ts';

const COUNT_COLOURS: Readonly<Record<keyof HostStats, Colour>> = {
  ok: 'green',
  changed: 'yellow',
  unreachable: 'brightRed',
  failed: 'red',
  skipped: 'cyan',
  rescued: 'green',
  ignored: 'purple',
};

const DIFF_COLOURS: Readonly<Record<string, Colour>> = { '+': 'green', '-': 'red', '@': 'cyan' };

/** Ansible's default output. */
export class TerminalReport {
  private bannerOf: number | undefined;
  private lastProblem = '';

  constructor(
    private readonly screen: Page,
    private readonly settings: Settings,
    private readonly session: Session,
  ) {}

  readonly handle = (event: RunEvent): void => {
    const { screen, settings } = this;
    switch (event.type) {
      case 'play':
        screen.banner(`PLAY [${event.name}]`);
        if (event.hosts.length === 0) screen.print('skipping: no hosts matched', 'cyan');
        break;
      case 'task':
        if (settings.displayOk && settings.displaySkipped) this.banner(event.task);
        screen.live(event.task.name, true);
        break;
      case 'result':
      case 'item':
        this.result(event);
        break;
      case 'include': {
        const item = event.label === undefined ? '' : ` => (item=${shownLabel(event.label, this.session)})`;
        screen.print(`included: ${event.name} for ${event.hosts.join(', ')}${item}`, 'cyan');
        break;
      }
      case 'retry':
        this.banner(event.task);
        screen.print(`FAILED - RETRYING: [${event.host}]: ${event.task.name} (${event.left} retries left).`, 'grey');
        break;
      case 'progress':
        screen.live(event.text, false);
        break;
      case 'notice':
        screen.print(event.message);
        break;
      case 'note':
        if (settings.verbosity > 0) screen.print(event.message, 'blue');
        break;
      case 'listing':
        screen.print(event.text);
        break;
      case 'warning':
        screen.print(describe('WARNING', event), 'purple', process.stderr);
        break;
      case 'error':
        screen.print(describe('ERROR', event), 'red', process.stderr);
        break;
      case 'aborted':
        screen.banner('NO MORE HOSTS LEFT');
        break;
      case 'recap':
        this.recap(event.stats, event.custom);
    }
  };

  private banner(task: TaskInfo): void {
    if (this.bannerOf === task.id) return;
    this.bannerOf = task.id;
    this.lastProblem = '';
    this.screen.banner(`${task.isHandler ? 'RUNNING HANDLER' : 'TASK'} [${task.name}]`);
    if (this.settings.verbosity >= 2 && task.place)
      this.screen.print(`task path: ${describePlace(task.place)}`, 'grey');
  }

  private result(event: ResultEvent): void {
    const { screen, settings } = this;
    const { status, task, problem } = event;
    const passed = status === 'ok' || status === 'changed';
    if ((status === 'ok' && !settings.displayOk) || (status === 'skipped' && !settings.displaySkipped)) return;
    if (passed && (event.looped || task.module === 'include_tasks' || task.module === 'include_role')) return;
    this.banner(task);
    const host = `[${event.host}${event.delegate && event.delegate !== event.host ? ` -> ${event.delegate}` : ''}]`;
    const item = event.type === 'item' ? `(item=${shownLabel(event.label ?? null, this.session)})` : '';
    const details = (): string => (event.verbose || settings.verbosity > 0 ? ` => ${this.dump(event)}` : '');
    if (passed) {
      if (status === 'changed' && event.showDiff) this.diff(event);
      screen.print(`${status}: ${host}${item && ` => ${item}`}${details()}`, COUNT_COLOURS[status]);
    } else if (status === 'skipped') {
      screen.print(`skipping: ${host}${item && ` => ${item} `}${details()}`, 'cyan');
    } else if (!event.looped || status === 'unreachable') {
      const text = problem && describe('ERROR', problem);
      if (text && text !== this.lastProblem) screen.print(text, 'red');
      this.lastProblem = text ?? '';
      const heading = item ? `failed: ${host} ${item}` : `fatal: ${host}: ${status.toUpperCase()}!`;
      screen.print(`${heading} => ${this.dump(event)}`, COUNT_COLOURS[status]);
    }
    if (event.handled === 'ignored') screen.print('...ignoring', 'cyan');
  }

  private dump(event: ResultEvent): string {
    const { verbosity, resultFormat, stdoutCallback } = this.settings;
    const result = shownResult(event, this.session);
    if (resultFormat === 'yaml' || stdoutCallback.endsWith('yaml')) {
      return `\n${dumpYaml(result, { indent: 4, defaultFlowStyle: false, allowUnicode: true }).trimEnd().replace(/^/gm, '    ')}`;
    }
    return dumpJson(result, {
      indent: event.verbose || verbosity > 2 ? 4 : undefined,
      sortKeys: true,
      ensureAscii: false,
    });
  }

  private diff(event: ResultEvent): void {
    for (const line of diffLines(shownDiff(event, this.session) ?? null, this.settings.diffContext))
      this.screen.print(line, DIFF_COLOURS[line.charAt(0)]);
  }

  private recap(stats: ReadonlyMap<string, HostStats>, custom: Dict): void {
    const { screen } = this;
    screen.stopLive();
    screen.banner('PLAY RECAP');
    for (const [host, counts] of [...stats].sort(([a], [b]) => compareText(a, b))) {
      const colour = counts.failed + counts.unreachable > 0 ? 'red' : counts.changed > 0 ? 'yellow' : 'green';
      const fields = COUNTS.map((name) =>
        screen.paint(`${name}=${String(counts[name]).padEnd(4)}`, counts[name] > 0 ? COUNT_COLOURS[name] : undefined),
      );
      screen.write(`${screen.paint(host.padEnd(26), colour)} : ${fields.join(' ')}`);
    }
    screen.print('');
    if (!this.settings.showCustomStats || custom.size === 0) return;
    screen.banner('CUSTOM STATS:');
    for (const [owner, data] of custom)
      screen.print(`\t${owner === '_run' ? 'RUN' : str(owner)}: ${dumpJson(data, { sortKeys: true })}`);
  }
}

function describe(kind: string, { message, place }: Problem): string {
  return `[${kind}]: ${message}${place ? `\n${excerpt(place)}\n` : ''}`;
}
