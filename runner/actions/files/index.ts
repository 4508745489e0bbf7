import type { Action } from '../action.ts';

/** The builtin modules that have a part on the controller, by short name. Each loads on first use. */
export const FILE_ACTIONS: ReadonlyMap<string, () => Promise<Action>> = new Map<string, () => Promise<Action>>([
  ['assemble', async () => (await import('./sources.ts')).assemble],
  ['fetch', async () => (await import('./fetch.ts')).fetch],
  ['pause', async () => (await import('./pause.ts')).pause],
  ['template', async () => (await import('./template.ts')).template],
  ['unarchive', async () => (await import('./sources.ts')).unarchive],
  ['uri', async () => (await import('./sources.ts')).uri],
  ['copy', async () => (await import('./sources.ts')).copy],
  ['script', async () => (await import('./sources.ts')).script],
]);
