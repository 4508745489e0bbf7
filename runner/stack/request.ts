import type { StackAddress } from './stack.ts';

/** What the flags about stacks and going back ask for. */
export interface StackRequest {
  readonly address: StackAddress | undefined;
  readonly prune: boolean;
  readonly adopt: boolean;
  /** The guarded kinds that may go. */
  readonly kinds: ReadonlySet<string>;
  readonly rollback: boolean;
  /** Seconds to wait for restored workloads. */
  readonly timeout: number;
}
