import type { RoleUse, Step, Task } from '../playbook/model.ts';
import type { Batch } from './batch.ts';
import { isWanted } from './selection.ts';

/** Where a stop comes in the play. What an include or a flush brings in extends that stop's order. */
export type Order = readonly number[];

/** A point at which hosts act together: a task, the handlers that follow a section, or the end of a role. */
export type Stop = { readonly order: Order } & (
  | { readonly kind: 'task'; readonly task: Task }
  | { readonly kind: 'handler'; readonly task: Task }
  | { readonly kind: 'flush' }
  | { readonly kind: 'role end'; readonly role: RoleUse }
);

/** A block, or the tasks that stand between blocks. A failure leaves one group at a time. */
export interface Group {
  readonly kind: 'group';
  readonly block: readonly Part[];
  readonly rescue: readonly Part[];
  readonly always: readonly Part[];
}

export type Part = Stop | Group;

/** Lays steps out as the way that hosts take, without the tasks that tags leave out. */
export class Router {
  private count = 0;

  constructor(
    private readonly batch: Batch,
    private readonly prefix: Order = [],
  ) {}

  /** With `forced`, a section's handlers run on a failed host too. */
  async play(opening: readonly Step[], forced: boolean): Promise<Part[]> {
    const parts = [await this.file(opening)];
    for (const section of this.batch.play.sections) {
      const steps = await this.file(section);
      const flush = group([{ kind: 'flush', order: this.next() }]);
      parts.push(forced ? group(steps, [], flush) : steps.concat(flush));
    }
    return parts.flat();
  }

  tasks(tasks: readonly Task[], kind: 'task' | 'handler'): Stop[] {
    return tasks.map((task) => ({ kind, task, order: this.next() }));
  }

  /** At the top of a file, the tasks between two blocks are a group. */
  async file(steps: readonly Step[]): Promise<Part[]> {
    const parts: Part[][] = [];
    let loose: Step[] = [];
    for (const step of steps) {
      if (step.kind === 'task' || step.isImported) loose.push(step);
      else {
        parts.push(group(await this.list(loose)), await this.list([step]));
        loose = [];
      }
    }
    return parts.flat().concat(group(await this.list(loose)));
  }

  private async list(steps: readonly Step[]): Promise<Part[]> {
    const parts: (Part | Part[])[] = [];
    for (const step of steps) {
      if (step.kind === 'task') {
        if (await isWanted(step, this.batch)) parts.push({ kind: 'task', task: step, order: this.next() });
      } else if (step.kind === 'role') {
        parts.push(await this.list(step.dependencies), await this.file(step.steps));
        parts.push(group([{ kind: 'role end', role: step.role, order: this.next() }]));
      } else if (step.isImported) parts.push(await this.file(step.block));
      else parts.push(group(await this.list(step.block), await this.list(step.rescue), await this.list(step.always)));
    }
    return parts.flat();
  }

  private next(): Order {
    return [...this.prefix, this.count++];
  }
}

/** None, if it would be empty. */
function group(block: Part[], rescue: Part[] = [], always: Part[] = []): Part[] {
  return block.length + rescue.length + always.length > 0 ? [{ kind: 'group', block, rescue, always }] : [];
}

export function isBefore(one: Order, other: Order): boolean {
  const level = one.findIndex((number, index) => number !== other[index]);
  return level < 0 ? one.length < other.length : (one[level] ?? 0) < (other[level] ?? -1);
}
