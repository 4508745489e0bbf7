import { cpSync, readdirSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build } from 'esbuild';
import { SHARED } from '../../runner/api/bundling.ts';
import { COLLECTION_FOLDER, isShipped, LISTING_FILE, PLUGIN_FOLDER } from '../../runner/overlay/layout.ts';
import { noticesFor } from './licences.ts';
import { writeOutput } from './output.ts';
import type { ModuleSource } from './schemas.ts';

const OVERLAY = 'dist/ansible';
const PLUGINS = `${OVERLAY}/${COLLECTION_FOLDER}/plugins`;

/** What real Ansible loads: playshift.core, and the plugin that leads other names to it. It needs dist/modules. */
export async function buildOverlay(modules: readonly ModuleSource[]): Promise<void> {
  const [generated, { metafile }] = await Promise.all([
    generate(),
    build({
      ...SHARED,
      entryPoints: ['runner/overlay/resident.ts', 'runner/overlay/loader.ts'],
      outdir: `${PLUGINS}/plugin_utils`,
      outExtension: { '.js': '.cjs' },
      format: 'cjs',
      metafile: true,
    }),
  ]);
  // Each module carries its own notices.
  writeOutput(`${OVERLAY}/${COLLECTION_FOLDER}/THIRD-PARTY-LICENCES`, noticesFor(Object.keys(metafile.inputs)));
  for (const [path, content] of generated) writeOutput(`${OVERLAY}/${path}`, content);
  cpSync('runner/overlay/python/overlay', `${OVERLAY}/${PLUGIN_FOLDER}`, { recursive: true, filter: isShipped });
  cpSync('runner/overlay/python/plugins', PLUGINS, { recursive: true, filter: isShipped });
  for (const { name, file, family } of modules) {
    if (file && family !== 'builtin') cpSync(`dist/modules/${name}`, `${PLUGINS}/modules/${name}`);
  }
  const files = readdirSync(OVERLAY, { recursive: true, encoding: 'utf8' }).filter((path) =>
    statSync(`${OVERLAY}/${path}`).isFile(),
  );
  writeOutput(`${OVERLAY}/${LISTING_FILE}`, JSON.stringify(files.sort()));
}

/** The generator imports `#generated`, so it cannot be part of the script that writes that. */
async function generate(): Promise<Map<string, string>> {
  const outfile = resolve('.generated/overlay.mjs');
  await build({ ...SHARED, entryPoints: ['runner/overlay/generate.ts'], outfile, format: 'esm' });
  const generator: typeof import('../../runner/overlay/generate.ts') = await import(pathToFileURL(outfile).href);
  return generator.generateOverlay();
}
