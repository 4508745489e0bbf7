import { readFileSync } from 'node:fs';
import { build } from 'esbuild';
import { SHARED } from '../../runner/api/bundling.ts';
import { writeOutput } from './output.ts';

/** The package's exports with their types, and the SDK alone for `playshift build`. */
export async function bundleApi(): Promise<void> {
  // Bundled CommonJS libraries need a `require`.
  const js = "import{createRequire as requireFrom}from'node:module';const require=requireFrom(import.meta.url);";
  await Promise.all([
    build({ ...SHARED, format: 'esm', entryPoints: ['runner/api.ts'], outfile: 'dist/api.js', banner: { js } }),
    build({ ...SHARED, format: 'esm', entryPoints: ['runner/api/sdk.ts'], outfile: 'dist/sdk.js' }),
  ]);
  const schemaTypes = declarationsOf('modules/sdk/schema.ts').replace(/^export (?!interface \w+Schema\b)/gm, '');
  // Without `export {}`, a declaration file exports everything in it.
  writeOutput('dist/api.d.ts', `${declarationsOf('runner/api/surface.ts')}${schemaTypes}\nexport {};\n`);
}

function declarationsOf(file: string): string {
  return readFileSync(file, 'utf8').replace(/^(import type |\/\/ ).*\n/gm, '');
}
