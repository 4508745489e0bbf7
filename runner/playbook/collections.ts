import { readdirSync, realpathSync } from 'node:fs';
import { delimiter, dirname, join, relative, resolve } from 'node:path';
import type { Environment } from '../../modules/sdk/module.ts';
import { expandPath, readSource } from '../../modules/sdk/paths.ts';
import { findOnPath } from '../../modules/sdk/process/find-program.ts';
import { type Dict, isDict } from '../../modules/values/value.ts';
import { loadYaml } from '../../modules/values/yaml/load.ts';
import { isFile, isFolder } from './paths.ts';

/** Finds installed collections as Ansible does: beside the playbook, on the collections path, then in its Python. */
export class Collections {
  private readonly playbookRoots: string[] = [];
  private pythonRoots: string[] | undefined;
  private readonly checkouts = new Map<string, string>();
  private readonly runtimes = new Map<string, Dict>();

  constructor(
    private readonly configured: readonly string[],
    private readonly env: Environment,
    private readonly cwd: string,
  ) {}

  addPlaybookFolder(folder: string): void {
    const root = join(folder, 'collections');
    if (!this.playbookRoots.includes(root)) this.playbookRoots.push(root);
  }

  /** A collection's source, which then comes before any installed copy. */
  addCheckout(collection: string, folder: string): void {
    this.checkouts.set(collection, folder);
  }

  /** The full name of a role in a checkout. */
  roleName(path: string): string | undefined {
    const [collection, folder] = [...this.checkouts].find(([, root]) => path.startsWith(`${root}/roles/`)) ?? [];
    const name = folder && `${collection}.${relative(join(folder, 'roles'), path).replaceAll('/', '.')}`;
    return name && splitFullName(name) && name;
  }

  /** The folders that may hold `ansible_collections`, without those of Ansible's own Python. */
  roots(): string[] {
    return [...this.playbookRoots, ...this.configured.map((root) => root.replace(/\/ansible_collections$/, ''))];
  }

  /** The folder of `namespace.name`. */
  find(collection: string): string | undefined {
    if (!/^\w+\.\w+$/.test(collection)) return undefined;
    const within = (roots: readonly string[]): string | undefined =>
      roots.map((root) => join(root, 'ansible_collections', ...collection.split('.'))).find(isFolder);
    return this.checkouts.get(collection) ?? within(this.roots()) ?? within(this.sitePackages());
  }

  /** The installed or checked-out collection that a file is part of. */
  holderOf(path: string): string | undefined {
    for (const [collection, root] of this.checkouts) if (path.startsWith(`${root}/`)) return collection;
    const [, folder, namespace, name] = /^(.*\/ansible_collections\/(\w+)\/(\w+))\//.exec(path) ?? [];
    const installed = folder && this.find(`${namespace}.${name}`);
    return installed && realpathSync(installed) === realpathSync(folder) ? `${namespace}.${name}` : undefined;
  }

  /** A collection's meta/runtime.yml. */
  runtime(collection: string): Dict {
    let runtime = this.runtimes.get(collection);
    if (!runtime) {
      const folder = this.find(collection);
      const path = folder && join(folder, 'meta/runtime.yml');
      const document = path && isFile(path) ? loadYaml(readSource(path)) : null;
      runtime = isDict(document) ? document : new Map();
      this.runtimes.set(collection, runtime);
    }
    return runtime;
  }

  /** Where the Ansible on PATH keeps its packages, found without starting Python. */
  sitePackages(): string[] {
    if (!this.pythonRoots) {
      const program = findOnPath('ansible-playbook', this.env);
      const prefixes = [
        expandPath('~/.local', this.env),
        ...(program ? [dirname(dirname(realpathSync(program)))] : []),
      ];
      this.pythonRoots = prefixes
        .map((prefix) => join(prefix, 'lib'))
        .filter(isFolder)
        .flatMap((lib) => readdirSync(lib).flatMap((name) => (name.startsWith('python3') ? [join(lib, name)] : [])))
        .flatMap((python) => [join(python, 'site-packages'), join(python, 'dist-packages')])
        .filter(isFolder);
      const added = (this.env.PYTHONPATH ?? '').split(delimiter).filter(Boolean);
      this.pythonRoots.unshift(...added.map((folder) => resolve(this.cwd, folder)).filter(isFolder));
    }
    return this.pythonRoots;
  }

  /** For an Ansible that keeps its packages elsewhere. */
  addSitePackages(folder: string): void {
    this.pythonRoots = [folder, ...this.sitePackages()];
  }
}

/** Splits `namespace.collection.name`. */
export function splitFullName(name: string): { collection: string; name: string } | undefined {
  const [, collection, rest] = /^(\w+\.\w+)\.([\w.]+)$/.exec(name) ?? [];
  return collection && rest ? { collection, name: rest } : undefined;
}

/** The collection that the text of a galaxy.yml describes. Many such files are templates, and so no valid YAML. */
export function checkoutName(galaxy: string): string | undefined {
  const [namespace, name] = ['namespace', 'name'].map(
    (key) => new RegExp(`^${key}: *['"]?(\\w+)`, 'm').exec(galaxy)?.[1],
  );
  return namespace && name && `${namespace}.${name}`;
}
