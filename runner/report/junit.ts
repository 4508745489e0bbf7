import type { Session } from '../../modules/sdk/session.ts';
import { dumpJson } from '../../modules/values/json-dump.ts';
import { describePlace } from '../../modules/values/place.ts';
import { str } from '../../modules/values/text.ts';
import type { RunEvent } from '../execute/events.ts';
import { type JunitCase, junitXml } from './junit-xml.ts';
import { shownResult } from './shown.ts';

/** A suite for each play, and a case for each task on each host. A failure that was ignored or rescued passes. */
export class JunitReport {
  private readonly suites: { name: string; cases: JunitCase[] }[] = [];

  constructor(private readonly session: Session) {}

  readonly handle = (event: RunEvent): void => {
    if (event.type === 'play') this.suites.push({ name: event.name, cases: [] });
    if (event.type === 'error')
      this.suites.push({ name: 'playshift', cases: [{ name: 'run', seconds: 0, failure: event.message }] });
    if (event.type !== 'result') return;
    const { task, host, status, seconds, handled, problem } = event;
    const isTrouble = status === 'failed' || status === 'unreachable';
    const result = isTrouble ? shownResult(event, this.session) : undefined;
    this.suites.at(-1)?.cases.push({
      name: `[${host}] ${task.name}`,
      classname: task.place && describePlace(task.place),
      seconds,
      failure: isTrouble && !handled ? (problem?.message ?? str(result?.get('msg') ?? status)) : undefined,
      skipped: status === 'skipped',
      output: result && dumpJson(result, { indent: 2, ensureAscii: false }),
    });
  };

  toXml(): string {
    return junitXml(this.suites);
  }
}
