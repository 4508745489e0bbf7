import type { Metadata } from '../../../modules/kubernetes/model/object.ts';

/** A watch that lags by more than this costs one needless run. */
const KEPT_MS = 60_000;

/** Names one state of one object, as both a run and a watch can tell it. */
export const STATES = {
  version: ({ uid, resourceVersion }: Metadata): string => `${uid} v${resourceVersion}`,
  generation: ({ uid, generation }: Metadata): string => `${uid} g${generation}`,
  deleted: ({ uid }: Metadata): string => `${uid} deleted`,
};

/**
 * Tells news from the echo of what a resource's own run wrote or has already read. An event may come before the
 * answer to its write, so those that come during a run are judged at its end.
 */
export class Echoes {
  private readonly expected = new Map<string, Map<string, number>>();
  private readonly held = new Map<string, Set<string>>();

  begin(key: string): void {
    this.held.set(key, new Set());
    const states = this.expected.get(key);
    for (const [state, at] of states ?? []) if (performance.now() - at > KEPT_MS) states?.delete(state);
  }

  expect(key: string, state: string): void {
    this.expected.set(key, (this.expected.get(key) ?? new Map<string, number>()).set(state, performance.now()));
  }

  withdraw(key: string, state: string): void {
    this.expected.get(key)?.delete(state);
  }

  /** Whether this state calls for a run now. */
  isNews(key: string, state: string): boolean {
    return !this.held.get(key)?.add(state) && !this.expected.get(key)?.has(state);
  }

  /** Says whether anything that came during the run was news. */
  end(key: string): boolean {
    const states = [...(this.held.get(key) ?? [])];
    this.held.delete(key);
    return states.some((state) => this.isNews(key, state));
  }

  forget(key: string): void {
    this.expected.delete(key);
  }
}
