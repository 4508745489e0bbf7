import type { Follower } from '../client/change-set.ts';
import { awaitController, awaitControllersOf, noteChange } from './controllers.ts';
import { noteVersions, rebased } from './versions.ts';

/**
 * Keeps playbooks working that rely, without knowing it, on the second that Ansible takes between two tasks.
 * It holds no object: only names for a second, and a bounded number of hashes for the run.
 */
export const PACE: Follower = {
  changed: noteChange,

  async get(read, next) {
    const object = await (read.unpaced || read.subresource ? next() : awaitController(read, next));
    if (object && !read.subresource) noteVersions(read.api, [object]);
    return object;
  },

  async list({ api, selection }, next) {
    await awaitControllersOf(api, selection);
    const page = await next();
    if (!selection.metadataOnly) noteVersions(api, page.items);
    return page;
  },

  async write(write, next) {
    const answer = await next(rebased(write));
    // A dry run's answer has the stored version, with content that was never stored.
    if (answer.kind === write.api.type.kind && !write.api.cluster.context.checkMode) noteVersions(write.api, [answer]);
    return answer;
  },
};
