import { cpSync, existsSync, mkdirSync, mkdtempSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { expandPath } from '../../../modules/sdk/paths.ts';
import type { Session } from '../../../modules/sdk/session.ts';
import { str } from '../../../modules/values/text.ts';
import { type Dict, isDict, type Value } from '../../../modules/values/value.ts';
import type { ActionCall, Mode } from '../../execute/overseer.ts';
import { isFolder } from '../../playbook/paths.ts';
import { type Shadow, shadowOf } from '../../template/shadow.ts';

type Run = (args: Dict, mode: Mode) => Promise<Dict>;

const PATH = ['path', 'dest', 'destfile', 'name'];
/** The modules that write one file, and the names of the argument that says which. */
const WRITERS = new Map<string, readonly string[]>([
  ...['copy', 'template', 'assemble', 'get_url'].map((name) => [name, ['dest']] as const),
  ...['lineinfile', 'blockinfile', 'replace', 'file'].map((name) => [name, PATH] as const),
  ['yedit', ['src']],
]);
const READERS = new Map<string, readonly string[]>([
  ['slurp', ['src', 'path']],
  ['stat', PATH],
]);
const INPUTS = [
  'src',
  'files',
  'from_file',
  'values_files',
  'cert_path',
  'key_path',
  'cacert_path',
  'dest_cacert_path',
];
/** These would need rights, run a program, or write somewhere else. */
const DROPPED = [
  'owner',
  'group',
  'attributes',
  'attr',
  'seuser',
  'serole',
  'setype',
  'selevel',
  'validate',
  'backup',
  'tmp_dest',
];

/** Lets file tasks write into a scratch folder, where later tasks find what they wrote. It goes with the session. */
export class ShadowFiles {
  /** The real files that the run would change. */
  readonly changed = new Set<string>();
  private readonly shadow: Shadow;

  constructor(session: Session) {
    this.shadow = shadowOf(session);
    this.shadow.open = () => {
      const root = mkdtempSync(join(tmpdir(), 'playshift-plan-'));
      session.onClose(() => rmSync(root, { recursive: true, force: true }));
      return root;
    };
  }

  /** Gives nothing for a call that is no business of this. */
  call(call: ActionCall, run: Run): Promise<Dict> | undefined {
    const { action, args, templar, isApart } = call;
    if (isApart || !['builtin', 'yedit'].includes(action.family)) return undefined;
    if (action.name === 'tempfile') return this.temporary(args, run);
    const key = (WRITERS.get(action.name) ?? READERS.get(action.name))?.find((name) => args.get(name));
    if (key === undefined) return undefined;
    const { baseDirectory, env } = templar.surroundings;
    const written = str(args.get(key) ?? '');
    const path = resolve(baseDirectory, expandPath(written, env));
    if (READERS.has(action.name)) return run(new Map(args).set(key, this.shadow.toRead(path)), 'planned');
    return this.write(call, key, path, written.endsWith('/'), run);
  }

  /** The arguments, with the copy in the place of each file that a cluster module is to read. */
  redirect({ args, templar: { surroundings } }: ActionCall): Dict {
    const moved = (value: Value): Value => {
      if (Array.isArray(value)) return value.map(moved);
      if (isDict(value)) return new Map(Array.from(value, ([key, item]) => [key, key === 'name' ? item : moved(item)]));
      if (typeof value !== 'string' || value === '') return value;
      const path = resolve(surroundings.baseDirectory, expandPath(value, surroundings.env));
      return this.shadow.toRead(path) === path ? value : this.shadow.toRead(path);
    };
    return new Map(Array.from(args, ([key, value]) => [key, INPUTS.includes(str(key)) ? moved(value) : value]));
  }

  private temporary(args: Dict, run: Run): Promise<Dict> {
    const folder = this.shadow.toWrite('/.temporary');
    mkdirSync(folder, { recursive: true });
    return run(new Map(args).set('path', folder), 'real');
  }

  private async write(call: ActionCall, key: string, named: string, endsInSlash: boolean, run: Run): Promise<Dict> {
    const { action, args } = call;
    const { shadow } = this;
    const source = action.name === 'get_url' ? args.get('url') : args.get('src');
    const into = key === 'dest' && action.name !== 'file' && source && (endsInSlash || isFolder(shadow.toRead(named)));
    const path = into ? join(named, basename(str(source))) : named;
    const copy = shadow.toWrite(path);
    const state = str(args.get('state') ?? '');
    // A link would lead out of the folder.
    const staysInside = action.name !== 'file' || ['directory', 'touch', 'absent'].includes(state);
    const expected = shadow.holds(shadow.toRead(path)) && staysInside ? undefined : await run(args, 'planned');
    if (expected?.get('changed') === true && !shadow.holds(path)) this.changed.add(path);
    const isSettled = expected?.get('changed') === false && expected.get('failed') !== true;
    if (expected && (isSettled || !staysInside || (state === 'absent' && action.name === 'file'))) return expected;
    // A missing folder fails the real task too.
    if (endsInSlash || action.name === 'file' || existsSync(shadow.toRead(dirname(path)))) {
      mkdirSync(into && endsInSlash ? shadow.toWrite(named) : dirname(copy), { recursive: true });
    }
    if (!existsSync(copy) && statSync(path, { throwIfNoEntry: false })?.isFile())
      cpSync(path, copy, { dereference: true });
    const moved = new Map([...args].filter(([name]) => !DROPPED.includes(str(name))));
    const result = await run(moved.set(key, into ? `${shadow.toWrite(named)}/` : copy), 'real');
    if (result.get('changed') === true && !shadow.holds(path)) this.changed.add(path);
    for (const name of ['dest', 'path']) if (result.get(name) === copy) result.set(name, path);
    return expected?.get('changed') === true ? result.set('changed', true) : result;
  }
}
