import type { Follower } from '../../../modules/kubernetes/client/change-set.ts';
import type { Api } from '../../../modules/kubernetes/client/cluster.ts';
import type { KubeObject, Target } from '../../../modules/kubernetes/model/object.ts';
import { messageOf } from '../../../modules/values/errors.ts';
import { inParallel } from '../../execute/pool.ts';
import { editsSince } from '../edits.ts';
import { describePath } from '../fields.ts';
import { AT_ONCE } from '../order.ts';
import type { Member } from '../record/format.ts';
import { describe, keyOf, referTo } from '../reference.ts';
import type { Stack } from '../stack.ts';

/** What someone else has done to a member since the last run. It holds no values, so it holds no secrets. */
export interface Drift {
  readonly member: Member;
  readonly change: 'edited' | 'deleted' | 'replaced';
  readonly fields: readonly { readonly path: string; readonly by: readonly string[] }[];
}

/** Compares a stack's members with the real cluster. It follows inside the overlay, to spare reading them twice. */
export class DriftWatch {
  private readonly seen = new Map<string, KubeObject | undefined>();

  constructor(private readonly stack: Stack) {}

  readonly follower: Follower = {
    get: async ({ api, target, subresource }, next) => {
      const object = await next();
      if (!subresource) this.see(api, target, object);
      return object;
    },
    list: async ({ api }, next) => {
      const page = await next();
      for (const object of page.items) this.see(api, object.metadata, object);
      return page;
    },
  };

  async find(): Promise<Drift[]> {
    const { members, context } = this.stack;
    const found = new Map<Member, Drift | undefined>();
    await inParallel([...members.values()], AT_ONCE, async (member) => {
      try {
        found.set(member, await this.compare(member));
      } catch (error) {
        context.warn(`Could not tell whether ${describe(member)} was edited. ${messageOf(error)}`);
      }
    });
    return [...members.values()].flatMap((member) => found.get(member) ?? []);
  }

  private async compare(member: Member): Promise<Drift | undefined> {
    if (!member.content) return undefined;
    const api = await this.stack.clusters.api(member, this.stack.context);
    const live = this.seen.has(keyOf(member)) ? this.seen.get(keyOf(member)) : await api?.get(member);
    if (!api || !live) return { member, change: 'deleted', fields: [] };
    if (live.metadata.uid !== member.uid) return { member, change: 'replaced', fields: [] };
    const fields = editsSince(member.content, live, api.type).map(({ path, by }) => ({ path: describePath(path), by }));
    return fields.length > 0 ? { member, change: 'edited', fields } : undefined;
  }

  private see(api: Api, target: Target, object: KubeObject | undefined): void {
    const key = keyOf(referTo(this.stack.clusters.nameOf(api.cluster), api, target));
    if (this.stack.members.has(key)) this.seen.set(key, object);
  }
}
