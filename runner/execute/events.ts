import type { Place } from '../../modules/values/place.ts';
import type { Dict, Value } from '../../modules/values/value.ts';
import type { HostStats } from './stats.ts';

export type Status = 'ok' | 'changed' | 'skipped' | 'failed' | 'unreachable';

export interface TaskInfo {
  /** Counts the tasks of the run as they start. */
  readonly id: number;
  /** As the banner shows it, with its role. */
  readonly name: string;
  readonly module: string;
  readonly isHandler: boolean;
  readonly place: Place | undefined;
}

export interface Problem {
  readonly message: string;
  readonly place: Place | undefined;
}

/** The outcome of a task, or of one item of its loop, on one host. `no_log` has been applied. */
export interface ResultEvent {
  readonly type: 'result' | 'item';
  readonly task: TaskInfo;
  readonly host: string;
  readonly delegate: string | undefined;
  readonly status: Status;
  readonly result: Dict;
  /** An item's label. */
  readonly label?: Value | undefined;
  /** Its items were reported one by one. */
  readonly looped?: boolean | undefined;
  /** A failure that `ignore_errors` or a `rescue` takes. */
  readonly handled?: 'ignored' | 'rescued' | undefined;
  /** The module asks for its result to be shown at any verbosity. */
  readonly verbose: boolean;
  readonly showDiff: boolean;
  readonly problem: Problem | undefined;
  readonly seconds: number;
}

/** All that a run says. The executor prints nothing itself. */
export type RunEvent =
  | ResultEvent
  | { readonly type: 'play'; readonly name: string; readonly hosts: readonly string[] }
  | { readonly type: 'task'; readonly task: TaskInfo }
  | {
      readonly type: 'include';
      readonly name: string;
      readonly hosts: readonly string[];
      readonly label: Value | undefined;
    }
  | { readonly type: 'retry'; readonly task: TaskInfo; readonly host: string; readonly left: number }
  /** What a long wait is waiting for. */
  | { readonly type: 'progress'; readonly text: string }
  /** What a task tells the user as it runs. */
  | { readonly type: 'notice'; readonly message: string }
  /** Shown with -v. */
  | { readonly type: 'note'; readonly message: string }
  /** The answer to --list-tasks and its like. */
  | { readonly type: 'listing'; readonly text: string }
  | ({ readonly type: 'warning' | 'error' } & Problem)
  | { readonly type: 'aborted' }
  | { readonly type: 'recap'; readonly stats: ReadonlyMap<string, HostStats>; readonly custom: Dict };
