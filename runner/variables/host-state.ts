import { str } from '../../modules/values/text.ts';
import type { Dict } from '../../modules/values/value.ts';

/** Facts that would change how or as whom tasks run. A module may not set them. */
const CONNECTION_FACT =
  /^ansible_(become.*|connection|host|user|password|port|sudo_.*|ssh_(?!host_key_).*|.*_interpreter|playbook_python)$/;

/** The fact by which `gathering = smart` knows a host. A `setup` task does not set it. */
export const GATHERED = '_ansible_facts_gathered';

/** What tasks have stored for one host. It lasts for the run. */
export class HostState {
  /** Facts by the names that modules gave them. */
  readonly given: Dict = new Map();
  /** Those of them that are variables too. */
  readonly facts: Dict = new Map();
  /** `ansible_facts`. Replaced and never changed, like every value that a template may have seen. */
  namespacedFacts: Dict = new Map();
  /** From `include_vars`. */
  readonly included: Dict = new Map();
  /** From `set_fact` and `register`. */
  readonly assigned: Dict = new Map();

  addFacts(facts: Dict): void {
    this.namespacedFacts = new Map(this.namespacedFacts);
    for (const [key, value] of facts) {
      const name = str(key);
      this.given.set(name, value);
      if (!CONNECTION_FACT.test(name) && name !== GATHERED) this.facts.set(name, value);
      this.namespacedFacts.set(name.replace(/^ansible_(?!local$)/, ''), value);
    }
  }

  clearFacts(): void {
    this.given.clear();
    this.facts.clear();
    this.namespacedFacts = new Map();
  }
}
