import { distance } from 'fastest-levenshtein';
import { didYouMean } from '../../modules/sdk/suggest.ts';
import type { Place } from '../../modules/values/place.ts';
import { str } from '../../modules/values/text.ts';
import { isDict, type Value } from '../../modules/values/value.ts';
import type { Task } from '../playbook/model.ts';
import { GLOBALS } from '../template/globals.ts';
import type { Findings } from './findings.ts';
import type { ProjectFiles } from './project.ts';

/** Ansible's own, those of an operator or of AWX, and the facts of modules. */
const GIVEN =
  /^(?:_|(?:ansible|inventory|template|role|play|playbook|discovered|getent|facter|ohai|awx|tower|molecule|zuul)_|(?:item|loop|groups|group_names|hostvars|environment|openshift|packages|services|zuul|self|super|caller|varargs|kwargs)$)/;
/** A name that is given a default, or tested for, is an optional input. */
const OPTIONAL =
  /\b(\w+)(?:\.\w+|\[[^\]\n]{0,200}\]){0,20}\s*(?:\)\s*)?(?:\|\s*(?:ansible\.builtin\.)?(?:default|d|mandatory)\b|is\s+(?:not\s+)?(?:un)?defined\b)/g;
const BOUND_IN_TEMPLATE = /\{%[-+]?\s*(?:set|for|with)\s+([\w\s,()]+?)(?:=|\bin\b|-?%\})/g;
const TOP_KEY = /^["']?(\w+)["']?\s*:/gm;
const ANY_KEY = /(?:register|loop_var|index_var|name):[ \t]*["']?(\w+)|\b(\w+)["']?\s*[:=]/g;

/** The variables that a project defines and uses. */
export class Names {
  /** With each value that is written for it. Nothing stands for one that is only known later. */
  private readonly defined = new Map<string, Set<Value | undefined>>();
  private readonly firstUses = new Map<string, Place | undefined>();

  use(name: string, place: Place | undefined): void {
    if (!this.firstUses.has(name)) this.firstUses.set(name, place);
  }

  define(name: Value | undefined, value?: Value): void {
    const key = str(name ?? '');
    this.defined.set(key, (this.defined.get(key) ?? new Set<Value | undefined>()).add(value));
  }

  defineAll(variables: Value | undefined): void {
    if (isDict(variables)) for (const [name, value] of variables) this.define(name, value);
  }

  /** What a task leaves behind, and what it gives to the tasks that it includes. */
  defineBy({ source, action, args }: Task): void {
    const control = source.get('loop_control');
    if (isDict(control)) for (const key of ['loop_var', 'index_var']) this.define(control.get(key));
    this.define(source.get('register'), new Map());
    if (action.name === 'include_vars') this.define(args.get('name'));
    if (['set_fact', 'add_host'].includes(action.name)) for (const name of args.keys()) this.define(name);
    const specs = action.name === 'validate_argument_spec' && args.get('argument_spec');
    if (isDict(specs)) for (const name of specs.keys()) this.define(name);
  }

  valuesOf(name: string): readonly (Value | undefined)[] {
    return [...(this.defined.get(name) ?? [])];
  }

  /** Warns once of each name that nothing defines. `understood` has the files whose definitions are already known. */
  warnOfUndefined(
    findings: Findings,
    project: ProjectFiles,
    understood: ReadonlyMap<string, string>,
    inventories: readonly string[],
  ): void {
    const unknown = [...this.firstUses].filter(
      ([name]) => !this.defined.has(name) && !GLOBALS.has(name) && !GIVEN.test(name),
    );
    if (unknown.length === 0 || !project.complete) return;
    const written = namesWritten(project, understood, inventories);
    for (const [name, place] of unknown) {
      if (written.has(name)) continue;
      const advice =
        didYouMean(
          name,
          [...this.defined.keys()].filter((other) => distance(name, other) <= 2),
        ) || ' Give it with -e or in the inventory.';
      findings.add('warning', `Nothing in the project defines the variable '${name}'.${advice}`, place);
    }
  }
}

/** Whatever may be a definition in the project's files. Too many is safe here, and too few is not. */
function namesWritten(
  project: ProjectFiles,
  understood: ReadonlyMap<string, string>,
  inventories: readonly string[],
): Set<string> {
  const names = new Set<string>();
  const add = (text: string, pattern: RegExp): void => {
    for (const [, ...groups] of text.matchAll(pattern))
      for (const name of groups.join(' ').split(/\W+/)) names.add(name);
  };
  const isOperator = project.matching(/\/watches\.ya?ml$/).length > 0;
  const files = project.matching(
    /\.(?:ya?ml|json|j2|ini|py)$|(?:group|host)_vars\/|(?:\/hosts|inventory)[^/]*$|\/inventor(?:y|ies)\//,
  );
  for (const path of new Set([...files, ...inventories, ...understood.keys()])) {
    const text = understood.get(path) ?? project.text(path);
    add(text, OPTIONAL);
    add(text, BOUND_IN_TEMPLATE);
    if (understood.has(path) || path.endsWith('.j2')) continue;
    if (path.endsWith('.py')) add(text.includes('ansible_facts') ? text : '', /(\w+)/g);
    else if (!/^apiVersion:/m.test(text))
      add(text, /\/(?:defaults|vars|group_vars|host_vars)\/.*\.ya?ml$/.test(path) ? TOP_KEY : ANY_KEY);
    // An operator's role gets the fields of a resource's spec.
    else if (isOperator) add(text + text.replace(/(?<=[a-z\d])(?=[A-Z])/g, '_').toLowerCase(), ANY_KEY);
  }
  return names;
}
