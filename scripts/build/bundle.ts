import { basename } from 'node:path';
import { type BuildOptions, build } from 'esbuild';
import { writeOutput } from './output.ts';
import type { ModuleSource } from './schemas.ts';

export const SHARED: BuildOptions = {
  bundle: true,
  platform: 'node',
  target: 'node20.19',
  minifySyntax: true,
  minifyWhitespace: true,
  logLevel: 'warning',
  // Optional native speed-ups of `ws`, which it does without.
  external: ['bufferutil', 'utf-8-validate'],
};

// Ansible takes `#!/usr/bin/env node` for a missing interpreter, so the file starts as a shell script that is also
// JavaScript. WANT_JSON asks for the arguments in a file. `getBuiltinModule` works under either package type.
const STANDALONE_HEADER = `#!/bin/sh
":" //; command -v node >/dev/null || { echo '{"failed": true, "msg": "This playshift module needs Node.js 20.19 or later, and this host has no node on its PATH."}'; exit 1; }; exec node "$0" "$@"
// WANT_JSON
// A playshift module.
if (!process.getBuiltinModule) { console.log(JSON.stringify({ failed: true, msg: "This playshift module needs Node.js 20.19 or later, and this host has " + process.version + "." })); process.exit(1); }
`;

export async function bundleCommand(): Promise<void> {
  await build({
    ...SHARED,
    entryPoints: ['runner/cli/main.ts'],
    outfile: 'dist/cli.cjs',
    format: 'cjs',
    define: { 'import.meta.url': 'bundleUrl', 'import.meta.dirname': '__dirname' },
    // The launcher runs it as a vm.Script, which has no `import()`.
    supported: { 'dynamic-import': false },
    banner: { js: '"use strict";var bundleUrl=require("node:url").pathToFileURL(__filename).href;' },
  });
  await build({
    ...SHARED,
    entryPoints: ['runner/cli/launcher.ts'],
    outfile: 'dist/playshift.cjs',
    format: 'cjs',
    banner: { js: '#!/usr/bin/env node' },
  });
}

/** The small programs that the runner starts. `unpack` is passed to `node -e`, so it must stay short. */
export async function bundlePrograms(): Promise<void> {
  await build({
    ...SHARED,
    entryPoints: ['runner/execute/programs/*.ts'],
    outdir: 'dist',
    outExtension: { '.js': '.cjs' },
    format: 'cjs',
    define: { 'import.meta.dirname': '__dirname' },
  });
}

/** One self-contained file for each module, as dist/modules/NAME. */
export async function bundleModules(modules: readonly ModuleSource[]): Promise<void> {
  const files = new Map(modules.flatMap(({ name, file }) => (file ? [[name, file] as const] : [])));
  const { outputFiles = [] } = await build({
    ...SHARED,
    entryPoints: [...files.keys()].map((name) => ({ in: `standalone:${name}`, out: name })),
    outdir: 'dist/modules',
    format: 'cjs',
    write: false,
    banner: { js: `${STANDALONE_HEADER};((require)=>{"use strict";` },
    footer: { js: '})((name)=>process.getBuiltinModule(name)??require(name));' },
    plugins: [
      {
        name: 'standalone',
        setup(plugin): void {
          plugin.onResolve({ filter: /^standalone:/ }, ({ path }) => ({ path, namespace: 'standalone' }));
          plugin.onLoad({ filter: /./, namespace: 'standalone' }, ({ path }) => ({
            resolveDir: '.',
            contents: `import entry from './${files.get(path.slice('standalone:'.length))}';
import { runStandalone } from './modules/sdk/standalone.ts';
runStandalone(entry, process.argv[2]);`,
          }));
        },
      },
    ],
  });
  for (const { path, contents } of outputFiles) writeOutput(`dist/modules/${basename(path, '.js')}`, contents, 0o755);
}
