import type { Session } from '../../../modules/sdk/session.ts';
import { describePlace } from '../../../modules/values/place.ts';
import type { RunEvent } from '../../execute/events.ts';
import { Screen } from '../../report/screen.ts';
import { maskSecrets } from '../../report/secrets.ts';
import { TerminalReport } from '../../report/terminal.ts';
import type { Settings } from '../../settings/settings.ts';
import type { Log } from '../log.ts';
import type { OperatorOptions } from '../options.ts';

export interface OutputStyle {
  readonly events: OperatorOptions['logEvents'];
  /** Print every task's result. */
  readonly verbose: boolean;
  /** Also print the whole output when the run ends. */
  readonly whole: boolean;
  /** Names the resource. */
  readonly title: string;
}

/** One run's part of the operator's output: Ansible's text on standard output, and lines of the log. All is masked. */
export class RunOutput {
  private readonly page: Page;
  private readonly record: { readonly page: Page; readonly report: TerminalReport } | undefined;

  constructor(
    private readonly style: OutputStyle,
    private readonly settings: Settings,
    private readonly session: Session,
    private readonly log: Log,
  ) {
    this.page = new Page(settings);
    const page = style.whole && new Page(settings);
    this.record = page ? { page, report: new TerminalReport(page, settings, session) } : undefined;
  }

  handle(event: RunEvent): void {
    const { events, verbose } = this.style;
    this.record?.report.handle(event);
    if (event.type === 'warning' || event.type === 'error') {
      const place = event.place && describePlace(event.place);
      this.log[event.type === 'error' ? 'error' : 'info'](this.mask(event.message), { place });
      return;
    }
    const all = verbose || events === 'everything';
    if (events === 'nothing' ? event.type !== 'recap' : !all && !isNotable(event)) return;
    this.logEvent(event, events === 'everything');
    // Runs are interleaved, so a fresh report puts the task's banner over each result.
    new TerminalReport(this.page, all ? this.settings : { ...this.settings, verbosity: 0 }, this.session).handle(event);
    const text = this.page.take();
    if (text)
      this.print(
        event.type === 'recap' ? `\n----- Ansible Task Status Event StdOut (${this.style.title}) -----\n${text}` : text,
      );
  }

  finish(): void {
    if (this.record)
      this.print(`\n----- Ansible Debug Result (${this.style.title}) -----\n${this.record.page.take()}\n----------\n`);
  }

  private logEvent(event: RunEvent, everything: boolean): void {
    const task = 'task' in event ? event.task : undefined;
    const name = task && this.mask(task.name);
    if (event.type === 'task') this.log.info('[playbook task start]', { 'EventData.Name': name });
    else if (event.type === 'result' && event.status === 'failed' && !event.handled) {
      const path = event.task.place && describePlace(event.task.place);
      this.log.error('[playbook task failed]', { 'EventData.Task': name, 'EventData.FailedTaskPath': path });
    } else if (everything) {
      this.log.info('[playbook event]', {
        event_type: event.type,
        'EventData.Task': name,
        status: 'status' in event ? event.status : undefined,
      });
    }
  }

  private print(text: string): void {
    process.stdout.write(this.mask(text));
  }

  private mask(text: string): string {
    return maskSecrets(this.session, text);
  }
}

function isNotable(event: RunEvent): boolean {
  if (event.type === 'task') return event.task.module !== 'set_fact' && event.task.module !== 'debug';
  if (event.type !== 'result' && event.type !== 'item') return event.type === 'recap';
  return (
    event.status !== 'skipped' &&
    (event.type === 'item' || event.task.module === 'debug' || !['ok', 'changed'].includes(event.status))
  );
}

/** A screen that keeps what is written to it. */
class Page extends Screen {
  private text = '';

  constructor(settings: Settings) {
    super(settings, process.env);
  }

  override write(painted: string): void {
    this.text += `${painted}\n`;
  }

  override live(): void {}

  take(): string {
    const { text } = this;
    this.text = '';
    return text;
  }
}
