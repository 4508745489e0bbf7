import type { Session } from '../../modules/sdk/session.ts';
import type { RunEvent } from '../execute/events.ts';
import type { Settings, Surroundings } from '../settings/settings.ts';
import { JsonCallback } from './callbacks/json.ts';
import { JunitCallback } from './callbacks/junit.ts';
import { jsonLine } from './json-lines.ts';
import { JunitReport } from './junit.ts';
import { writeReport } from './junit-xml.ts';
import { Log } from './log.ts';
import type { Screen } from './screen.ts';
import { shownEvent } from './shown.ts';
import { SlowestTasks } from './slowest.ts';
import { TerminalReport } from './terminal.ts';

export interface ReportChoice {
  readonly jsonLines: boolean;
  readonly junitFile: string | undefined;
  /** How many of the slowest tasks to list. */
  readonly slowest: number | undefined;
  /** The screen gets only warnings. */
  readonly isQuiet?: boolean;
}

export interface ReportedRun extends Surroundings {
  readonly playbooks: readonly string[];
  readonly settings: Settings;
  /** The run's own, which knows its secrets. */
  readonly session: Session;
}

export interface Reports {
  handle(event: RunEvent): void;
  finish(): void;
}

type Handle = (event: RunEvent) => void;

const TEXT_CALLBACK = /(^|\.)(default|yaml)$/;
const JSON_CALLBACK = /^(ansible\.posix\.)?json$/;
const JUNIT_CALLBACK = /^(ansible\.(builtin|legacy)\.)?junit$/;
const TIMING_CALLBACK = /(^|\.)profile_tasks$/;

export function openReports(
  { jsonLines, junitFile, slowest, isQuiet }: ReportChoice,
  run: ReportedRun,
  screen: Screen,
): Reports {
  const { settings, session } = run;
  const isEnabled = (callback: RegExp): boolean => settings.callbacks.some((name) => callback.test(name));
  const isText = !jsonLines && !JSON_CALLBACK.test(settings.stdoutCallback);
  const main = jsonLines
    ? (event: RunEvent): unknown => process.stdout.write(jsonLine(event, session))
    : standardOutput(run, screen);
  const log = settings.logPath === undefined ? undefined : new Log(settings.logPath, (text) => main(warning(text)));
  const verbosity = Math.max(settings.verbosity, settings.logVerbosity);
  const count = slowest ?? (isEnabled(TIMING_CALLBACK) ? 20 : 0);
  const timing = count > 0 ? new SlowestTasks() : undefined;
  const junits = new Map<string, JunitReport | JunitCallback>();
  if (junitFile !== undefined) junits.set(junitFile, new JunitReport(session));
  if (isEnabled(JUNIT_CALLBACK)) {
    const callback = new JunitCallback(run.playbooks[0] ?? '', run, session);
    junits.set(callback.file, callback);
  }
  const others = [log && new TerminalReport(log, { ...settings, verbosity }, session), timing, ...junits.values()];
  const handles: Handle[] = [
    (event) => (!isQuiet || event.type === 'warning') && main(event),
    ...others.flatMap((report) => report?.handle ?? []),
  ];
  const handle: Handle = (event) => {
    const shown = shownEvent(event, session);
    for (const one of handles) one(shown);
  };
  for (const message of [...settings.unheeded, ...unusedCallbacks(settings)]) handle(warning(message));
  return {
    handle,
    finish(): void {
      screen.stopLive();
      const lines = timing && ['Slowest tasks:', ...timing.lines(count)];
      if (lines) screen.print(lines.join('\n'), undefined, isText ? process.stdout : process.stderr);
      log?.close();
      for (const [file, report] of junits) writeReport(file, report.toXml());
    },
  };
}

function standardOutput({ settings, session }: ReportedRun, screen: Screen): Handle {
  const { handle } = new TerminalReport(screen, settings, session);
  if (!JSON_CALLBACK.test(settings.stdoutCallback)) return handle;
  const json = new JsonCallback(settings, session, (text) => screen.write(text));
  return (event) => (['warning', 'error', 'listing'].includes(event.type) ? handle(event) : json.handle(event));
}

function unusedCallbacks({ stdoutCallback, callbacks }: Settings): string[] {
  const builtIn = [TEXT_CALLBACK, JSON_CALLBACK, JUNIT_CALLBACK, TIMING_CALLBACK];
  return [stdoutCallback, ...callbacks]
    .filter((name) => !builtIn.some((callback) => callback.test(name)))
    .map((name) => `playshift does not run callback plugins, so '${name}' is not used.`);
}

function warning(message: string): RunEvent {
  return { type: 'warning', message, place: undefined };
}
