import { lstatSync, mkdirSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { errorCode } from '../../../modules/sdk/files/status.ts';
import { digestOf } from '../control/digest.ts';
import { describeKind, type Kind } from '../watches/watches.ts';

const PREFIX = 'playshift-operator-';

/** The operator's private temporary folder, with a working folder for each resource. */
export class Folders {
  readonly root: string;

  constructor() {
    removeAbandoned();
    this.root = mkdtempSync(resolve(tmpdir(), `${PREFIX}${process.pid}-`));
  }

  /** It lasts as long as the resource, so a role finds the files that it left there. */
  workingFolder(kind: Kind, key: string): string {
    const path = this.pathOf(kind, key);
    mkdirSync(path, { recursive: true, mode: 0o700 });
    return path;
  }

  forget(kind: Kind, key: string): void {
    remove(this.pathOf(kind, key));
  }

  close(): void {
    remove(this.root);
  }

  /** A name may be longer than a file's, and some kinds allow any character in it. */
  private pathOf(kind: Kind, key: string): string {
    const digest = digestOf([describeKind(kind), key])
      .replace(/\W/g, '')
      .slice(0, 16);
    return join(this.root, `${`${kind.kind}/${key}`.replace(/[^\w.-]+/g, '_').slice(0, 80)}-${digest}`);
  }
}

export function remove(path: string): void {
  rmSync(path, { recursive: true, force: true });
}

/** Those of operators that were killed. In a container, the successor has the same process ID. */
function removeAbandoned(): void {
  for (const name of readdirSync(tmpdir())) {
    const [, pid] = new RegExp(`^${PREFIX}(\\d+)-\\w{6}$`).exec(name) ?? [];
    if (!pid || (Number(pid) !== process.pid && isAlive(Number(pid)))) continue;
    const path = join(tmpdir(), name);
    if (lstatSync(path, { throwIfNoEntry: false })?.uid === process.getuid?.()) remove(path);
  }
}

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return errorCode(error) !== 'ESRCH';
  }
}
