import { existsSync } from 'node:fs';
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

  /** Where the run is to read it. */
  toRead(path: string): string {
    return this.root !== undefined && existsSync(join(this.root, path)) ? join(this.root, path) : path;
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
