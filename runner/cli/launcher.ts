// dist/playshift.cjs. It starts the bundled command from V8's code cache, which spares most of the time to compile it.
import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Script } from 'node:vm';

const bundle = join(__dirname, 'cli.cjs');
const cache = join(__dirname, `cli.${process.version}-${process.arch}.cache`);
const cachedData = existsSync(cache) ? readFileSync(cache) : undefined;
// The bundle is one function, all in ASCII.
const script = new Script(readFileSync(bundle, 'latin1'), { filename: bundle, ...(cachedData && { cachedData }) });

// The build makes the cache for its own Node. Under another, the first playbook to run makes one.
if ((!cachedData || script.cachedDataRejected) && process.argv[2] === 'run') {
  process.once('exit', () => {
    try {
      writeFileSync(`${cache}.${process.pid}`, script.createCachedData());
      renameSync(`${cache}.${process.pid}`, cache);
    } catch {
      // A read-only installation just starts more slowly.
    }
  });
}
script.runInThisContext()(require, bundle, __dirname);
