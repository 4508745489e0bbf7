import type { Action } from '../action.ts';

/** The builtin modules that have a part on the controller, by short name. Each loads on first use. */
export const FILE_ACTIONS: ReadonlyMap<string, () => Promise<Action>> = new Map<string, () => Promise<Action>>([
  ['copy', async () => (await import('./sources.ts')).copy],
  ['script', async () => (await import('./sources.ts')).script],
]);
