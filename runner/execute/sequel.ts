import type { Step } from '../playbook/model.ts';

/** What a task leaves for the walk over the steps to do. */
export interface Sequel {
  readonly failed: Iterable<string>;
  readonly included?: readonly Included[];
  /** The hosts whose notified handlers run now. */
  readonly flush?: readonly string[];
}

/** A file or role that an include loaded, and the hosts that asked for it. */
export interface Included {
  readonly steps: readonly Step[];
  readonly hosts: readonly string[];
}
