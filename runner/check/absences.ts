import { basename, parse } from 'node:path';
import { distance } from 'fastest-levenshtein';
import { type Collections, splitFullName } from '../playbook/collections.ts';
import type { ProjectFiles } from './project.ts';

const ABSENT =
  /^(?:the role '(?<role>[^']*)' was not found|the playbook: (?<playbook>\S+) could not|couldn't resolve module\/action '(?<module>[^']*)'|No (?:filter|test|lookup) named '(?<plugin>[^']*)')/;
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

  /** Whether a message is about something that another machine, or another search path, may well have. */
  excuses(message: string): boolean {
    const { role, playbook, module, plugin } = ABSENT.exec(message)?.groups ?? {};
    const name = role ?? playbook ?? module ?? plugin;
    if (name === undefined || /\.ya?ml$/.test(playbook ?? '')) return false;
    if (this.declared.includes(role ?? '\0') || this.present.has(`${role ? 'role' : 'module'} ${name}`)) return true;
    if (role && this.isGenerated(role)) return true;
    const collection = splitFullName(name)?.collection;
    if (collection === 'ansible.legacy') return true;
    // Most of these two are built in, so a near miss is a misspelling even where they are not installed.
    if (/^(?:ansible\.builtin|kubernetes\.core)$/.test(collection ?? '') && message.includes('Did you mean'))
      return false;
    if (collection && collection !== 'ansible.builtin') return this.isNotInstalled(collection);
    if (/Did you mean|has been removed|does not have/.test(message)) return false;
    // A Galaxy role's name, a plugin that needs Ansible, or a project whose dependencies may bring anything.
    return (
      /^[\w-]+\.[\w-]+$/.test(role ?? '') ||
      /it needs (?:Ansible|the collection)/i.test(message) ||
      ((!plugin || plugin.startsWith('zuul')) && /^\W*(?:zuul|src):/m.test(this.declared))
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
