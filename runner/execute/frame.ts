import type { Batch } from './batch.ts';

/** Where in the nesting of blocks and roles some steps run. */
export interface Frame {
  readonly batch: Batch;
  /** A `rescue` would take a failure here. */
  readonly rescuable: boolean;

  /** In an `always` section or forced handlers, which run even after a fatal error. */
  readonly finishing: boolean;
  readonly role: RoleProgress | undefined;
}

export interface RoleProgress {
  /** Hosts on which a task of the role ran. */
  readonly touched: Set<string>;
  /** Hosts that `meta: end_role` took out of it. */
  readonly ended: Set<string>;
}
