// Runs a module on a host, from the copy kept there if that is intact. It is passed to `node -e`, so it must stay short.
// plugin_utils/remote.py gives the order on descriptor 3, and the module's arguments on standard input.
import { createHash } from 'node:crypto';
import {
  existsSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
  writeSync,
} from 'node:fs';
import { homedir } from 'node:os';
import { dirname, isAbsolute, join } from 'node:path';
import { expandPath } from '../../modules/sdk/paths.ts';

interface Order {
  readonly name: string;
  readonly sha256: string;
  /** Ansible's `remote_tmp`. */
  readonly folder: string;
  readonly become: boolean;
  readonly source?: string;
}

const DIGEST_LENGTH = 64;
// This throws in a Node that is too old for the modules.
const { Script } = process.getBuiltinModule('node:vm');
const order: Order = JSON.parse(readFileSync(3, 'utf8'));
const source = order.source ?? withCopy(readIntact);
if (order.source) withCopy((path) => store(path, order.source ?? ''));
writeSync(1, source ? '\nplayshift: running\n' : '\nplayshift: wanted\n');
if (source) run(source);

/** Compiling is a fifth of a task's time, so V8's code is kept beside the copy. */
function run(text: string): void {
  const cachedData = withCopy(readCompiled);
  const script = new Script(text, { filename: `/${order.name}`, ...(cachedData && { cachedData }) });
  if (!cachedData || script.cachedDataRejected) {
    process.once('exit', () => withCopy((path) => storeCompiled(path, script.createCachedData())));
  }
  script.runInThisContext();
}

/** A host that can keep no copy is sent the module each time. */
function withCopy<Result>(use: (path: string) => Result): Result | undefined {
  try {
    const user = process.getuid?.();
    const folder = join(expandPath(order.folder, process.env), `playshift-${user}`);
    // A `remote_tmp` that root had made would be closed to the user who logs in.
    const isAtHome = folder.startsWith(`${homedir()}/`) && statSync(homedir()).uid === user;
    if (!isAbsolute(folder) || (order.become && !isAtHome && !existsSync(dirname(folder)))) return undefined;
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    // `remote_tmp` may be a folder that others can write to.
    return lstatSync(folder).uid === user ? use(join(folder, order.name)) : undefined;
  } catch {
    return undefined;
  }
}

/** The bytes that are checked are the ones that run. */
function readIntact(path: string): string | undefined {
  const bytes = readFileSync(path);
  return createHash('sha256').update(bytes).digest('hex') === order.sha256 ? bytes.toString() : undefined;
}

/** V8 checks only its own version and the source's length. So the file starts with a digest of the module and the code. */
function readCompiled(path: string): Buffer | undefined {
  const bytes = readFileSync(`${path}.v1.code`);
  const code = bytes.subarray(DIGEST_LENGTH);
  return bytes.toString('latin1', 0, DIGEST_LENGTH) === digestOf(code) ? code : undefined;
}

function storeCompiled(path: string, code: Buffer): void {
  store(`${path}.v1.code`, Buffer.concat([Buffer.from(digestOf(code)), code]));
}

function digestOf(code: Buffer): string {
  return createHash('sha256').update(order.sha256).update(code).digest('hex');
}

function store(path: string, content: string | Buffer): void {
  const draft = `${path}.${process.pid}`;
  try {
    writeFileSync(draft, content, { mode: 0o600, flag: 'wx' });
    renameSync(draft, path);
  } finally {
    rmSync(draft, { force: true });
  }
}
