import { isAscii } from 'node:buffer';
import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { build } from 'esbuild';
import { SHARED, STANDALONE, standaloneEntry } from '../../runner/api/bundling.ts';
import { noticeComment, noticesFor } from './licences.ts';
import { writeOutput } from './output.ts';
import type { ModuleSource } from './schemas.ts';

const URL_OF_BUNDLE = '"use strict";var bundleUrl=require("node:url").pathToFileURL(__filename).href;';

/** Large, and needed by few runs. In files of their own they cost the others nothing. */
const SET_ASIDE = [
  '#generated/schemas.js',
  'execa',
  'yaml',
  'entities/decode',
  'ajv/dist/2020.js',
  'prom-client',
  'selfsigned',
];

export async function bundleCommand(): Promise<void> {
  const command = await build({
    metafile: true,
    ...SHARED,
    entryPoints: ['runner/cli/main.ts'],
    outfile: 'dist/cli.cjs',
    format: 'cjs',
    define: { 'import.meta.url': 'bundleUrl', 'import.meta.dirname': '__dirname' },
    // The launcher runs it as a vm.Script, which has no `import()`.
    supported: { 'dynamic-import': false },
    banner: { js: `(function(require,__filename,__dirname){${URL_OF_BUNDLE}` },
    footer: { js: '})' },
    plugins: [
      {
        name: 'set-aside',
        setup(plugin): void {
          plugin.onResolve({ filter: new RegExp(`^(${SET_ASIDE.join('|')})$`) }, ({ path }) => ({
            path: `./libraries/${basename(path, '.js')}.cjs`,
            external: true,
          }));
        },
      },
    ],
  });
  // The launcher reads it as Latin-1, which is quicker to decode than UTF-8.
  if (!isAscii(readFileSync('dist/cli.cjs'))) throw new Error('dist/cli.cjs must be ASCII: escape the new character');
  const libraries = await build({
    metafile: true,
    ...SHARED,
    entryPoints: SET_ASIDE.map((name) => ({ in: name, out: basename(name, '.js') })),
    outdir: 'dist/libraries',
    outExtension: { '.js': '.cjs' },
    format: 'cjs',
    define: { 'import.meta.url': 'bundleUrl' },
    banner: { js: URL_OF_BUNDLE },
  });
  writeOutput(
    'dist/THIRD-PARTY-LICENCES',
    noticesFor(Object.keys({ ...command.metafile?.inputs, ...libraries.metafile?.inputs })),
  );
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
    entryPoints: ['runner/actions/launch/programs/*.ts'],
    outdir: 'dist',
    outExtension: { '.js': '.cjs' },
    format: 'cjs',
    define: { 'import.meta.dirname': '__dirname' },
  });
}

/** One self-contained file for each module, as dist/modules/NAME. */
export async function bundleModules(modules: readonly ModuleSource[]): Promise<void> {
  const files = new Map(modules.flatMap(({ name, file }) => (file ? [[name, file] as const] : [])));
  const { outputFiles = [], metafile } = await build({
    ...STANDALONE,
    metafile: true,
    entryPoints: [...files.keys()].map((name) => ({ in: `standalone:${name}`, out: name })),
    outdir: 'dist/modules',
    // A host runs it as a vm.Script, which has no `import()`.
    supported: { 'dynamic-import': false },
    write: false,
    plugins: [
      {
        name: 'standalone',
        setup(plugin): void {
          plugin.onResolve({ filter: /^standalone:/ }, ({ path }) => ({ path, namespace: 'standalone' }));
          plugin.onLoad({ filter: /./, namespace: 'standalone' }, ({ path }) => ({
            resolveDir: '.',
            contents: standaloneEntry(
              `./${files.get(path.slice('standalone:'.length))}`,
              './modules/sdk/standalone.ts',
            ),
          }));
        },
      },
    ],
  });
  for (const { path, text } of outputFiles) {
    const inputs = Object.keys(metafile?.outputs[`dist/modules/${basename(path)}`]?.inputs ?? {});
    writeOutput(`dist/modules/${basename(path, '.js')}`, text + noticeComment(inputs), 0o755);
  }
}
