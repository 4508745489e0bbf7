import type { FactCache } from './fact-cache.ts';
import { HostState } from './host-state.ts';

/** The state of every host, which starts with its cached facts. */
export class HostStates {
  private readonly states = new Map<string, HostState>();

  constructor(private readonly cache: FactCache | undefined) {}

  of(host: string): HostState {
    let state = this.states.get(host);
    if (!state) {
      state = new HostState();
      const cached = this.cache?.read(host);
      if (cached) state.addFacts(cached);
      this.states.set(host, state);
    }
    return state;
  }

  saveFacts(host: string): void {
    this.cache?.write(host, this.of(host).given);
  }

  clearFacts(host: string): void {
    this.cache?.remove(host);
    const state = this.states.get(host) ?? new HostState();
    this.states.set(host, state);
    state.clearFacts();
  }
}
