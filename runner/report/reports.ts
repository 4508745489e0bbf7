import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import type { RunEvent } from '../execute/events.ts';
import type { Settings } from '../settings/settings.ts';
import { jsonLine } from './json-lines.ts';
import { JunitReport } from './junit.ts';
import type { Screen } from './screen.ts';
import { SlowestTasks } from './slowest.ts';
import { TerminalReport } from './terminal.ts';

export interface ReportChoice {
  readonly jsonLines: boolean;
  readonly junitFile: string | undefined;
  /** How many of the slowest tasks to list. */
  readonly slowest: number | undefined;
}

export interface Reports {
  handle(event: RunEvent): void;
  finish(): void;
}

const BUILT_IN_CALLBACK = /(^|\.)(default|yaml|profile_tasks)$/;

export function openReports(
  { jsonLines, junitFile, slowest }: ReportChoice,
  settings: Settings,
  screen: Screen,
): Reports {
  const count = slowest ?? (settings.callbacks.some((name) => name.endsWith('profile_tasks')) ? 20 : 0);
  const junit = junitFile === undefined ? undefined : new JunitReport();
  const timing = count > 0 ? new SlowestTasks() : undefined;
  const main = jsonLines
    ? (event: RunEvent): unknown => process.stdout.write(jsonLine(event))
    : new TerminalReport(screen, settings).handle;
  for (const name of [settings.stdoutCallback, ...settings.callbacks].filter((one) => !BUILT_IN_CALLBACK.test(one))) {
    main({
      type: 'warning',
      message: `playshift does not run callback plugins, so '${name}' is not used.`,
      place: undefined,
    });
  }
  return {
    handle(event): void {
      main(event);
      junit?.handle(event);
      timing?.handle(event);
    },
    finish(): void {
      screen.stopLive();
      if (timing)
        screen.print(
          ['Slowest tasks:', ...timing.lines(count)].join('\n'),
          undefined,
          jsonLines ? process.stderr : process.stdout,
        );
      if (junit && junitFile !== undefined) {
        mkdirSync(dirname(junitFile), { recursive: true });
        writeFileSync(junitFile, junit.toXml());
      }
    },
  };
}
