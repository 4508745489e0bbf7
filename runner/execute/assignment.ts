import type { Task } from '../playbook/model.ts';
import type { Batch } from './batch.ts';
import type { TaskInfo } from './events.ts';

/** One task on one host. */
export interface Assignment {
  readonly task: Task;
  readonly info: TaskInfo;
  readonly host: string;
  readonly batch: Batch;
}
