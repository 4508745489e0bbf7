// Runs a module on a host, from the copy kept there if that is intact. It is passed to `node -e`, so it must stay short.
// plugin_utils/remote.py gives the order on descriptor 3, and the module's arguments on standard input.
import { createHash } from 'node:crypto';
import { lstatSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync, writeSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';

interface Order {
  readonly name: string;
  readonly sha256: string;
  /** Ansible's `remote_tmp`. */
  readonly folder: string;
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
    const base = order.folder.replace(/^(~|\$HOME|\$\{HOME\})(?=\/|$)/, homedir);
    const folder = join(base, `playshift-${user}`);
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
