import { lstatSync, readFileSync } from 'node:fs';
import type { BuildOptions } from 'esbuild';

/** For every bundle. */
export const SHARED: BuildOptions = {
  bundle: true,
  platform: 'node',
  target: 'node20.19',
  minify: true,
  logLevel: 'warning',
  // `ws` does without its optional native speed-ups, and esbuild is a program that cannot be bundled.
  external: ['bufferutil', 'utf-8-validate', 'esbuild'],
};

const MARK = '\n// A playshift module.\n';

// Ansible takes `#!/usr/bin/env node` for a missing interpreter, so the file starts as a shell script that is also
// JavaScript. WANT_JSON asks for the arguments in a file. `getBuiltinModule` works under either package type.
const HEADER = `#!/bin/sh
":" //; command -v node >/dev/null || { echo '{"failed": true, "msg": "This playshift module needs Node.js 20.19 or later, and this host has no node on its PATH."}'; exit 1; }; exec node "$0" "$@"
// WANT_JSON${MARK}if (!process.getBuiltinModule) { console.log(JSON.stringify({ failed: true, msg: "This playshift module needs Node.js 20.19 or later, and this host has " + process.version + "." })); process.exit(1); }
`;

/** For a module as one file that Ansible can ship and run. */
export const STANDALONE: BuildOptions = {
  ...SHARED,
  format: 'cjs',
  banner: { js: `${HEADER};((require)=>{"use strict";` },
  footer: { js: '})((name)=>process.getBuiltinModule(name)??require(name));' },
};

/** The source of a program that runs the default export of `file`, with the `runStandalone` of `sdk`, or hands it to a host. */
export function standaloneEntry(file: string, sdk: string): string {
  return `import entry from ${JSON.stringify(file)};
import { runStandalone } from ${JSON.stringify(sdk)};
typeof playshiftHost === 'function' ? playshiftHost(entry) : runStandalone(entry, process.argv[2]);`;
}

/** Whether playshift made a file, and so may replace it. */
export function isStandalone(path: string): boolean {
  return lstatSync(path).isFile() && readFileSync(path).subarray(0, 1024).includes(MARK);
}
