import { handlerKey } from '../playbook/handlers.ts';
import type { RoleUse, Task } from '../playbook/model.ts';
import { afterFailure, before, type Cursor, lastHandler } from './cursor.ts';

/** How far one host has come in one play. */
export class Progress {
  cursor: Cursor = before([]);
  /** What its tasks have notified since the last flush. The names find their handlers at the next. */
  readonly notifications = new Set<string>();
  /** The handler at which a flush broke off. The next flush goes on from there. */
  brokeOffAt: object | undefined;
  /** Roles, by their identity, of which a task has run. */
  private readonly begun = new Set<string>();
  private readonly completed = new Set<string>();

  fail(): void {
    const handler = lastHandler(this.cursor);
    if (handler?.kind === 'handler') this.brokeOffAt = handlerKey(handler.task);
    this.cursor = afterFailure(this.cursor);
  }

  ran({ scope: { role } }: Task): void {
    if (role) this.begun.add(role.identity);
  }

  leave({ identity }: RoleUse): void {
    if (this.begun.has(identity)) this.completed.add(identity);
  }

  isDoneWith(role: RoleUse | undefined): boolean {
    return role !== undefined && !role.allowDuplicates && this.completed.has(role.identity);
  }
}
