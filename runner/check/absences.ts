import { basename, parse } from 'node:path';
import { distance } from 'fastest-levenshtein';
import type { Missing } from '../../modules/values/errors.ts';
import { type Collections, splitFullName } from '../playbook/collections.ts';
import type { ProjectFiles } from './project.ts';

const DEPENDENCY_LISTS = /(?:requirements[^/]*|\/galaxy|execution-environment|\.zuul|zuul\.d\/[^/]*)\.ya?ml$/;
const WELL_KNOWN = ['ansible.builtin', 'ansible.posix', 'kubernetes.core', 'community.general', 'community.okd'];

/** Tells a wrong name from a right one whose role or plugin is not installed here, or not on the search path. */
export class Absences {
  private readonly declared: string;
  private folders: ReadonlySet<string> | undefined;
  private readonly present: ReadonlySet<string>;

  constructor(
    private readonly project: ProjectFiles,
    private readonly collections: Collections,
  ) {
    this.declared = project
      .matching(DEPENDENCY_LISTS)
      .map((path) => project.text(path))
      .join('\n');
    this.present = new Set([
      ...project
        .matching(/\/(?:tasks|meta|defaults)\/main\.ya?ml$/)
        .map((path) => `role ${basename(path.replace(/(?:\/[^/]+){2}$/, ''))}`),
      ...project.matching(/\/(?:library|modules|action|action_plugins)\//).map((path) => `module ${parse(path).name}`),
    ]);
  }

  /** Whether another machine, or another search path, may well have it. */
  excuses({ kind, name, isNearMiss, remedy }: Missing): boolean {
    if (kind === 'playbook' && /\.ya?ml$/.test(name)) return false;
    const isRole = kind === 'role';
    if (this.present.has(`${isRole ? 'role' : 'module'} ${name}`)) return true;
    if (isRole && (this.declared.includes(name) || this.isGenerated(name))) return true;
    const collection = splitFullName(name)?.collection;
    if (collection === 'ansible.legacy') return true;
    // Most of these two are built in, so a near miss is a misspelling even where they are not installed.
    if (/^(?:ansible\.builtin|kubernetes\.core)$/.test(collection ?? '') && isNearMiss) return false;
    if (collection && collection !== 'ansible.builtin') return this.isNotInstalled(collection);
    if (isNearMiss || remedy === 'none') return false;
    const isPlugin = kind === 'filter' || kind === 'test' || kind === 'lookup';
    // A Galaxy role's name, a module that needs Ansible, or a project whose dependencies may bring anything.
    return (
      (isRole && /^[\w-]+\.[\w-]+$/.test(name)) ||
      remedy === 'install' ||
      ((!isPlugin || name.startsWith('zuul')) && /^\W*(?:zuul|src):/m.test(this.declared))
    );
  }

  /** A task that names a role's folder may be what makes it. */
  private isGenerated(role: string): boolean {
    const { project } = this;
    this.folders ??= new Set(
      project.matching(/\.ya?ml$/).flatMap((path) => project.text(path).match(/(?<=\/roles\/)[\w-]+/g) ?? []),
    );
    return this.folders.has(role);
  }

  private isNotInstalled(collection: string): boolean {
    const misspelt = WELL_KNOWN.some((known) => known !== collection && distance(known, collection) <= 2);
    return !misspelt && !this.collections.find(collection);
  }
}
