// Runs scripts/NAME.ts. Node 20 cannot load TypeScript, so it is bundled first.
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

const [name] = process.argv.splice(2, 1);
const root = new URL('..', import.meta.url);
const bundle = new URL(`.generated/scripts/${name}.js`, root);
process.chdir(fileURLToPath(root));
await build({
  entryPoints: [`scripts/${name}.ts`],
  outfile: fileURLToPath(bundle),
  bundle: true,
  packages: 'external',
  platform: 'node',
  format: 'esm',
});
await import(bundle.href);
