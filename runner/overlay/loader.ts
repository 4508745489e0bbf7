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

// This throws in a Node that is too old for the modules.
const { Module } = process.getBuiltinModule('node:module');
const order: Order = JSON.parse(readFileSync(3, 'utf8'));
const source = order.source ?? withCopy(readIntact);
if (order.source) withCopy(store);
writeSync(1, source ? '\nplayshift: running\n' : '\nplayshift: wanted\n');
// Node has no public way to run a text as a file of CommonJS.
if (source) Reflect.get(Module.prototype, '_compile').call(new Module(order.name), source, `/${order.name}`);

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

function store(path: string): void {
  const draft = `${path}.${process.pid}`;
  try {
    writeFileSync(draft, order.source ?? '', { mode: 0o600, flag: 'wx' });
    renameSync(draft, path);
  } finally {
    rmSync(draft, { force: true });
  }
}
