import type { Session } from '../../../modules/sdk/session.ts';
import { describePlace } from '../../../modules/values/place.ts';
import type { RunEvent } from '../../execute/events.ts';
import { type Page, printable, ruled } from '../../report/screen.ts';
import { maskSecrets } from '../../report/secrets.ts';
import { shownEvent } from '../../report/shown.ts';
import { TerminalReport } from '../../report/terminal.ts';
import type { Settings } from '../../settings/settings.ts';
import { secretsOf } from '../../vault/secrets.ts';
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
  private readonly everyTask: boolean;
  /** For what is printed as it happens. */
  private readonly live: Settings;
  private readonly record: { readonly page: KeptPage; readonly report: TerminalReport } | undefined;

  constructor(
    private readonly style: OutputStyle,
    settings: Settings,
    private readonly session: Session,
    private readonly log: Log,
  ) {
    this.everyTask = style.verbose || style.events === 'everything';
    this.live = this.everyTask ? settings : { ...settings, verbosity: 0 };
    const page = style.whole && new KeptPage();
    this.record = page ? { page, report: new TerminalReport(page, settings, session) } : undefined;
  }

  handle(plain: RunEvent): void {
    const isProblem = plain.type === 'warning' || plain.type === 'error';
    const wanted = this.style.events === 'nothing' ? plain.type === 'recap' : this.everyTask || isNotable(plain);
    if (!wanted && !isProblem && !this.record) return;
    const event = this.masked(plain);
    this.record?.report.handle(event);
    if (wanted || isProblem) this.logEvent(event);
    if (!wanted || isProblem) return;
    // Runs are interleaved, so a fresh report puts the task's banner over each result.
    const page = new KeptPage();
    if (event.type === 'recap') page.print(`\n----- Ansible Task Status Event StdOut (${this.style.title}) -----`);
    new TerminalReport(page, this.live, this.session).handle(event);
    if (page.text) process.stdout.write('result' in event ? maskKept(this.session, page.text) : page.text);
  }

  finish(): void {
    const heading = printable(`----- Ansible Debug Result (${this.style.title}) -----`);
    if (this.record)
      process.stdout.write(`\n${heading}\n${maskKept(this.session, this.record.page.text)}\n----------\n`);
  }

  /** At a terminal `debug` may show a secret. In a log that is collected and kept, it may not. */
  private masked(event: RunEvent): RunEvent {
    const isDebug = 'result' in event && event.task.module === 'debug';
    return shownEvent(isDebug ? { ...event, result: maskSecrets(this.session, event.result) } : event, this.session);
  }

  private logEvent(event: RunEvent): void {
    const { log } = this;
    if (event.type === 'warning' || event.type === 'error') {
      log[event.type === 'error' ? 'error' : 'info'](event.message, {
        place: event.place && describePlace(event.place),
      });
    } else if (event.type === 'task') {
      log.info('[playbook task start]', { 'EventData.Name': event.task.name });
    } else if (event.type === 'result' && event.status === 'failed' && !event.handled) {
      const { name, place } = event.task;
      log.error('[playbook task failed]', {
        'EventData.Task': name,
        'EventData.FailedTaskPath': place && describePlace(place),
      });
    } else if (this.style.events === 'everything') {
      const outcome = 'status' in event && { 'EventData.Task': event.task.name, status: event.status };
      log.info('[playbook event]', { event_type: event.type, ...outcome });
    }
  }
}

/** For a text that is kept, in a log or a status. It spares no secret, even one that a role or a spec has in the open. */
export function maskKept(session: Session, text: string): string {
  const secrets = secretsOf(session);
  return maskSecrets(session, secrets.isEmpty ? text : secrets.mask(text));
}

function isNotable(event: RunEvent): boolean {
  if (event.type === 'task') return event.task.module !== 'set_fact' && event.task.module !== 'debug';
  if (!('status' in event)) return event.type === 'recap';
  if (event.status === 'failed' || event.status === 'unreachable') return true;
  return event.status !== 'skipped' && (event.type === 'item' || event.task.module === 'debug');
}

class KeptPage implements Page {
  text = '';

  write(text: string): void {
    this.text += `${text}\n`;
  }

  print(text: string): void {
    this.write(printable(text));
  }

  banner(title: string): void {
    this.print(`\n${ruled(title)}`);
  }

  paint(text: string): string {
    return text;
  }

  live(): void {}

  stopLive(): void {}
}
