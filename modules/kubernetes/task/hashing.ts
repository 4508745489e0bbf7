import { messageOf } from '../../values/errors.ts';
import { toDict } from '../../values/json.ts';
import type { Api } from '../client/cluster.ts';
import { withMetadata } from '../model/content.ts';
import { describeObject, type KubeObject } from '../model/object.ts';
import { diffOf } from '../model/outcome.ts';
import { hashableKind, hashedName, unhashedFields } from '../objects/hash.ts';
import { deleteVersion, enrol, secondsUnwritten, unused } from '../objects/hashed-versions.ts';
import type { ObjectResult, Task } from './arguments.ts';

interface Surplus {
  readonly api: Api;
  readonly entry: ObjectResult;
  readonly old: readonly KubeObject[];
}

/** `append_hash` and `keep_hashed` for one task. */
export class Hashing {
  private readonly surpluses: Surplus[] = [];
  private readonly written: KubeObject[] = [];

  constructor(private readonly task: Task) {}

  /** The definition under its hashed name, or as it is if it gets none. */
  rename(definition: KubeObject): KubeObject {
    const { args, cluster } = this.task;
    const kind = args.append_hash && definition.apiVersion === 'v1' ? hashableKind(definition.kind) : undefined;
    const field = definition.metadata.name ? 'name' : 'generateName';
    if (!kind || !definition.metadata[field]) return definition;
    const content = toDict({ ...definition, kind });
    const ignored = args.hash_all_content ? [] : unhashedFields(content);
    if (ignored.length > 0) {
      cluster.context.warn(
        `append_hash ignores ${ignored.join(' and ')}, so ${describeObject(kind, definition.metadata)} keeps its name when that changes. Set hash_all_content to hash it too.`,
      );
    }
    return withMetadata(definition, { [field]: hashedName(content, args.hash_all_content, field) });
  }

  /** The definition to write. With `keep_hashed` it is marked as the newest version. */
  async prepare(definition: KubeObject, entry: ObjectResult): Promise<KubeObject> {
    const { args, cluster } = this.task;
    const hashed = this.rename(definition);
    if (hashed === definition || !args.keep_hashed || !definition.metadata.name) return hashed;
    const api = await cluster.api(hashed.kind, hashed.apiVersion);
    const { marked, others } = await enrol(api, hashed, definition.metadata.name);
    this.written.push(marked);
    const { keep_hashed_min_age: least } = args;
    const old = others.slice(args.keep_hashed - 1).filter((version) => !least || secondsUnwritten(version) >= least);
    this.surpluses.push({ api, entry, old });
    return marked;
  }

  /** The clean-ups to run once every object is written. Every lookup is over before the first deletes anything. */
  prunings(definitions: readonly KubeObject[]): [ObjectResult, () => Promise<void>][] {
    let plans: Promise<KubeObject[][]> | undefined;
    return this.surpluses.map((surplus, index) => [
      surplus.entry,
      async () => {
        plans ??= unused(
          this.task.cluster,
          this.surpluses.map(({ old }) => old),
          [...definitions, ...this.written],
        ).catch((error: unknown) => {
          throw new Error(`No old version was deleted, since it is unknown which are in use. ${messageOf(error)}`);
        });
        await this.prune(surplus, (await plans)[index] ?? []);
      },
    ]);
  }

  private async prune({ api, entry }: Surplus, versions: readonly KubeObject[]): Promise<void> {
    entry.pruned = [];
    for (const version of versions) {
      if (!(await deleteVersion(api, version))) continue;
      entry.changed = true;
      entry.pruned.push(String(version.metadata.name));
      const deletion = diffOf({ changed: true, before: version, after: undefined }, this.task.args.hidden_fields);
      if (entry.diff) entry.diff = [entry.diff, deletion].flat();
    }
  }
}
