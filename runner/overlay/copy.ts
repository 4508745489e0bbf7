import { cpSync, existsSync, mkdirSync, readdirSync, rmSync } from 'node:fs';
import { join, relative } from 'node:path';
import { OVERLAY } from '../installation.ts';
import { COLLECTION_FOLDER, isShipped, PLUGIN_FILE } from './layout.ts';

/** Writes the overlay to a folder that is new or empty, or brings an earlier copy up to date. */
export function copyOverlay(folder: string): void {
  if (!relative(OVERLAY, folder)) throw new Error(`${folder} is playshift's own overlay: choose another folder`);
  mkdirSync(folder, { recursive: true });
  if (readdirSync(folder).length > 0 && !existsSync(join(folder, PLUGIN_FILE))) {
    throw new Error(`nothing was written, since ${folder} is neither empty nor an overlay. Name a new folder.`);
  }
  rmSync(join(folder, COLLECTION_FOLDER), { recursive: true, force: true });
  cpSync(OVERLAY, folder, { recursive: true, filter: isShipped });
}
