import { cpSync } from 'node:fs';

/** The Python side of the bridge, which runs from dist/bridge/. */
export function copyBridge(): void {
  cpSync('runner/ansible/bridge/python', 'dist/bridge', {
    recursive: true,
    filter: (path) => !path.endsWith('__pycache__'),
  });
}
