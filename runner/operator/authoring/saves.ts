import { type FSWatcher, readdirSync, watch } from 'node:fs';
import { dirname, join } from 'node:path';
import { isFolder } from '../../playbook/paths.ts';
import type { Content } from '../watches/content.ts';

/** An editor saves in several steps. */
const SETTLE_MS = 100;
const NOT_SOURCE = /^\.|~$|^(node_modules|__pycache__|\d+)$/;
/** Runs may write beside their playbook, so there only these count. */
const PLAYBOOK_SOURCE = /\.(ya?ml|j2|py)$/;

/** Calls `saved` after a file of the project's roles or playbooks has changed, until `signal`. */
export function watchSaves(
  contents: readonly Content[],
  project: string,
  signal: AbortSignal,
  saved: () => void,
): void {
  const roots = new Map<string, RegExp>([
    ...contents.map(({ type, path }): [string, RegExp] =>
      type === 'role' ? [path, /./] : [dirname(path), PLAYBOOK_SOURCE],
    ),
    [join(project, 'roles'), /./],
  ]);
  let watchers: FSWatcher[] = [];
  let timer: NodeJS.Timeout | undefined;
  // Node's recursive watch follows a file and not its name, so it misses saves by an editor that renames.
  const follow = (folder: string, counts: RegExp): FSWatcher[] => {
    if (!isFolder(folder)) return [];
    const watcher = watch(folder, (_event, name) => {
      if (!name || NOT_SOURCE.test(name) || !counts.test(name)) return;
      clearTimeout(timer);
      timer = setTimeout(settle, SETTLE_MS);
    });
    const inner = readdirSync(folder, { withFileTypes: true }).filter(
      (entry) => entry.isDirectory() && !NOT_SOURCE.test(entry.name),
    );
    return [watcher.on('error', () => {}), ...inner.flatMap(({ name }) => follow(join(folder, name), counts))];
  };
  const close = (): void => {
    clearTimeout(timer);
    for (const watcher of watchers) watcher.close();
  };
  const open = (): void => {
    watchers = [...roots].flatMap(([root, counts]) => follow(root, counts));
  };
  const settle = (): void => {
    close();
    open();
    saved();
  };
  open();
  signal.addEventListener('abort', close);
}
