import { repr, str } from '../../modules/values/text.ts';
import { asList } from '../playbook/keywords.ts';
import type { Play, Step, Task } from '../playbook/model.ts';
import { isSelected } from '../playbook/tags.ts';
import type { Run } from './context.ts';
import { titleOf } from './names.ts';
import { selectHosts } from './play-hosts.ts';
import { tagsOf } from './selection.ts';

/** The text of --list-hosts, --list-tasks, --list-tags and --syntax-check. */
export async function listPlaybook(path: string, plays: readonly Play[], run: Run): Promise<string> {
  const { list = [] } = run.options;
  const lines = ['', `playbook: ${path}`];
  for (const [index, play] of list.length > 0 ? plays.entries() : []) {
    const patterns = asList(play.source.get('hosts')).map(str);
    const name = str(play.source.get('name') ?? patterns.join(','));
    lines.push(
      '',
      `  play #${index + 1} (${patterns.join(',')}): ${name}\tTAGS: [${play.scope.tags.map(str).join(',')}]`,
    );
    if (list.includes('hosts')) {
      const { hosts } = await selectHosts(play, await run.staticTemplar(play, play.scope), run);
      lines.push(
        `    pattern: ${repr(patterns)}`,
        `    hosts (${hosts.length}):`,
        ...hosts.map((host) => `      ${host}`),
      );
    }
    if (list.includes('tasks')) lines.push('    tasks:');
    const allTags: string[] = [];
    for (const task of plannedTasks(play.sections.flat())) {
      const tags = await tagsOf(task, () => run.staticTemplar(play, task.scope));
      if (!isSelected(tags, run.settings)) continue;
      allTags.push(...tags);
      if (list.includes('tasks'))
        lines.push(`      ${task.source.has('name') ? titleOf(task) : task.written}\tTAGS: ${bracketed(tags)}`);
    }
    if (list.includes('tags')) lines.push(`      TASK TAGS: ${bracketed(allTags)}`);
  }
  return lines.join('\n');
}

/** As in Ansible, `rescue` and `always` are not listed. */
function plannedTasks(steps: readonly Step[]): Task[] {
  return steps.flatMap((step) => {
    if (step.kind === 'task') return [step];
    return plannedTasks(step.kind === 'role' ? [...step.dependencies, ...step.steps] : step.block);
  });
}

function bracketed(tags: readonly string[]): string {
  return `[${[...new Set(tags)].sort().join(', ')}]`;
}
