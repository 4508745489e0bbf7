import { readdirSync } from 'node:fs';
import { join, parse } from 'node:path';
import type { ModuleSchema } from '../../modules/sdk/schema.ts';
import { readDescription } from '../actions/built.ts';
import { isFile, isFolder } from '../playbook/paths.ts';
import { readSettings } from '../settings/settings.ts';

/** The modules that `playshift build` has put in this project, under the names that tasks use. None is run. */
export function ownSchemas(more: readonly string[]): ModuleSchema[] {
  const { library } = readSettings({ cwd: process.cwd(), env: process.env });
  const ofRoles = filesIn('roles').map((role) => join(role, 'library'));
  const files = [...more, 'library', 'plugins/modules', ...ofRoles, ...library].flatMap(filesIn).filter(isFile);
  return files.flatMap((file) => {
    const schema = readDescription(file)?.schema;
    return schema ? { ...schema, title: parse(file).name } : [];
  });
}

function filesIn(folder: string): string[] {
  return isFolder(folder) ? readdirSync(folder).map((name) => join(folder, name)) : [];
}
