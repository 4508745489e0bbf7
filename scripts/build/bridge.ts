import { cpSync } from 'node:fs';

/** The Python side of the bridge, which runs from dist/bridge/. */
export function copyBridge(): void {
  cpSync('runner/actions/python/glue', 'dist/bridge', {
    recursive: true,
    filter: (path) => !path.endsWith('__pycache__'),
  });
}
