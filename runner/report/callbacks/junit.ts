import { join, parse, relative, resolve } from 'node:path';
import { expandPath } from '../../../modules/sdk/paths.ts';
import type { Session } from '../../../modules/sdk/session.ts';
import { readBoolean } from '../../../modules/values/boolean.ts';
import { dumpJson } from '../../../modules/values/json-dump.ts';
import { lineAndColumn, type Place } from '../../../modules/values/place.ts';
import { str } from '../../../modules/values/text.ts';
import type { ResultEvent, RunEvent } from '../../execute/events.ts';
import type { Surroundings } from '../../settings/settings.ts';
import { type JunitCase, junitXml } from '../junit-xml.ts';
import { shownResult } from '../shown.ts';

const SETUP = new Set(['setup', 'gather_facts']);

/** The callback `junit`: one suite, with Ansible's names and its JUNIT_* variables. No name holds a task's arguments. */
export class JunitCallback {
  readonly file: string;
  private readonly name: string;
  private readonly cases: JunitCase[] = [];
  private play = '';

  constructor(
    playbook: string,
    private readonly where: Surroundings,
    private readonly session: Session,
  ) {
    const { cwd, env } = where;
    this.name = parse(playbook).name;
    const folder = resolve(cwd, expandPath(env.JUNIT_OUTPUT_DIR ?? '~/.ansible.log', env));
    this.file = join(folder, `${this.name}-${Date.now() / 1000}.xml`);
  }

  readonly handle = (event: RunEvent): void => {
    if (event.type === 'play') this.play = event.name;
    if (event.type !== 'result') return;
    const { task, host, status, seconds, problem } = event;
    const fails = this.fails(event);
    if (!fails && !task.name.startsWith(this.where.env.JUNIT_TEST_CASE_PREFIX ?? '')) return;
    if (SETUP.has(task.module) && !this.flag('INCLUDE_SETUP_TASKS_IN_REPORT', true)) return;
    const result = shownResult(event, this.session);
    this.cases.push({
      name: `[${host}] ${this.play}: ${task.name}`,
      classname: task.place && this.classOf(task.place),
      seconds,
      failure: fails ? (problem?.message ?? str(result.get('msg') ?? status)) : undefined,
      skipped: status === 'skipped' && str(result.get('skip_reason') ?? 'skipped'),
      output: dumpJson(result, { indent: 2, sortKeys: true, ensureAscii: false }),
    });
  };

  toXml(): string {
    return junitXml([{ name: this.name, cases: this.cases }]);
  }

  private fails({ task, status, handled }: ResultEvent): boolean {
    if (status === 'skipped') return false;
    const isTrouble = status === 'failed' || status === 'unreachable';
    const failed = isTrouble
      ? handled !== 'ignored' || this.flag('FAIL_ON_IGNORE')
      : status === 'changed' && this.flag('FAIL_ON_CHANGE');
    if (failed && task.name.includes('EXPECTED FAILURE')) return false;
    return failed !== task.name.includes('TOGGLE RESULT');
  }

  private classOf(place: Place): string {
    const { JUNIT_TASK_RELATIVE_PATH: root, JUNIT_REPLACE_OUT_OF_TREE_PATH: elsewhere } = this.where.env;
    let path = root ? relative(resolve(this.where.cwd, root), place.source.name) : place.source.name;
    if (elsewhere !== undefined && path.startsWith('../')) path = elsewhere + parse(path).base;
    return this.flag('TASK_CLASS') ? path.replace(/\.yml$/, '') : `${path}:${lineAndColumn(place).line}`;
  }

  private flag(name: string, fallback = false): boolean {
    return readBoolean(this.where.env[`JUNIT_${name}`] ?? fallback) ?? fallback;
  }
}
