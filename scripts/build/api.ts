import { appendFileSync, readFileSync } from 'node:fs';
import { build } from 'esbuild';
import { SHARED } from '../../runner/api/bundling.ts';
import { noticeComment } from './licences.ts';
import { writeOutput } from './output.ts';

/** The package's exports with their types, and the SDK alone for `playshift build`. */
export async function bundleApi(): Promise<void> {
  // Bundled CommonJS libraries need a `require`.
  const js = "import{createRequire as requireFrom}from'node:module';const require=requireFrom(import.meta.url);";
  const [, sdk] = await Promise.all([
    build({ ...SHARED, format: 'esm', entryPoints: ['runner/api.ts'], outfile: 'dist/api.js', banner: { js } }),
    build({ ...SHARED, format: 'esm', entryPoints: ['runner/api/sdk.ts'], outfile: 'dist/sdk.js', metafile: true }),
  ]);
  appendFileSync('dist/sdk.js', noticeComment(Object.keys(sdk.metafile.inputs)));
  const schemaTypes = declarationsOf('modules/sdk/schema.ts').replace(/^export (?!interface \w+Schema\b)/gm, '');
  // Without `export {}`, a declaration file exports everything in it.
  writeOutput('dist/api.d.ts', `${declarationsOf('modules/custom/surface.ts')}${schemaTypes}\nexport {};\n`);
}

function declarationsOf(file: string): string {
  return readFileSync(file, 'utf8').replace(/^(import type |\/\/ ).*\n/gm, '');
}
