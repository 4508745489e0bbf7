import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Session } from '../../modules/sdk/session.ts';

/** A folder that stands in for the disk's root, for a run that may write no file. */
export class Shadow {
  /** Makes the folder, or gives it. Unset in an ordinary run. */
  open: (() => string) | undefined;
  root: string | undefined;

  /** Where the run is to write the file at an absolute path. */
  toWrite(path: string): string {
    this.root ??= this.open?.();
    return this.root === undefined || this.holds(path) ? path : join(this.root, path);
  }

  /** Where the run is to read it. A real folder is never hidden by its copy, which holds only what was written. */
  toRead(path: string): string {
    const copy = this.copyOf(path);
    return copy === undefined || (statSync(copy).isDirectory() && existsSync(path)) ? path : copy;
  }

  copyOf(path: string): string | undefined {
    return this.root !== undefined && existsSync(join(this.root, path)) ? join(this.root, path) : undefined;
  }

  holds(path: string): boolean {
    return this.root !== undefined && path.startsWith(`${this.root}/`);
  }
}

export function shadowOf(session: Session): Shadow {
  return session.shared(newShadow);
}

function newShadow(): Shadow {
  return new Shadow();
}
