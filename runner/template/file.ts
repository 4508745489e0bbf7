import { statSync } from 'node:fs';
import { hostname, userInfo } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { localTime } from '../../modules/values/clock.ts';
import { strftime } from '../../modules/values/strftime.ts';
import { str } from '../../modules/values/text.ts';
import type { Value } from '../../modules/values/value.ts';
import { zoneOf } from '../../modules/values/zone.ts';
import type { Conversion } from './older/typing.ts';
import type { TemplateSurroundings } from './plugins.ts';
import type { SyntaxOverrides } from './syntax/options.ts';
import type { ExtraVariables } from './templar.ts';

export interface FileOptions {
  /** The template lookup's `template_vars`. */
  readonly variables?: ExtraVariables | undefined;
  /** `trim_blocks`, `newline_sequence`, the delimiters and their like. A `#jinja2:` header wins over them. */
  readonly syntax?: SyntaxOverrides | undefined;
  /** The file as the task named it: `template_path`. */
  readonly name?: string | undefined;
  /** With 2.18's typing, what becomes of the text. */
  readonly conversion?: Conversion | undefined;
  /** `template_destpath` */
  readonly destination?: string | undefined;
}

/** The variables that only a template file sees. */
export function fileVariables(
  path: string,
  { name, destination }: FileOptions,
  { variables, settings, env }: TemplateSurroundings,
): Record<string, Value> {
  const { uid, mtimeMs } = statSync(path);
  const zone = zoneOf(env);
  const [host, owner, changed] = [hostname(), ownerName(uid), localTime(mtimeMs, zone)];
  const fields: Record<string, Value> = { host, uid: owner, file: name ?? path };
  const managed = strftime(settings.ansibleManaged, changed).replace(/\{(host|uid|file)\}/g, (_, field: string) =>
    str(fields[field] ?? ''),
  );
  return {
    template_host: host,
    template_path: name ?? path,
    template_fullpath: resolve(path),
    template_destpath: destination ?? null,
    template_uid: owner,
    template_mtime: changed,
    template_run_date: localTime(Date.now(), zone),
    ...(variables.get('ansible_managed') === undefined && { ansible_managed: managed }),
  };
}

/** Where a template file's `include`, `import` and `extends` look. */
export function includePath(path: string, { searchPath, baseDirectory }: TemplateSurroundings): string[] {
  const folders = [...searchPath, baseDirectory, dirname(path)];
  return [...new Set(folders.flatMap((folder) => [join(folder, 'templates'), folder]))];
}

/** Node can name only the current user, and not even that one in a container with a random uid. */
function ownerName(uid: number): Value {
  try {
    const user = userInfo();
    return user.uid === uid ? user.username : uid === 0 ? 'root' : uid;
  } catch {
    return uid;
  }
}
