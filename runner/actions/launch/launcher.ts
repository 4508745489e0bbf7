import { readFileSync } from 'node:fs';
import type { ModuleCall } from '../../../modules/sdk/module.ts';
import { stringifyJson } from '../../../modules/values/json-dump.ts';
import { type Dict, dictOf } from '../../../modules/values/value.ts';
import { DIST, standaloneFile } from '../../installation.ts';
import { type Program, runProgram } from './program.ts';

export interface Become {
  /** The words that go before a command. */
  readonly command: readonly string[];
  readonly password: string | undefined;
  /** The same, as the options of Ansible's sudo plugin. */
  readonly options: Readonly<Record<string, string>>;
}

/** Runs modules as programs of their own, under a task's `become` and `environment`. */
export class Launcher {
  constructor(
    readonly call: ModuleCall,
    /** The task's `environment`, which sudo would drop. */
    readonly added: Readonly<Record<string, string>>,
    readonly become: Become | undefined,
  ) {}

  runStandalone(name: string, args: Dict): Promise<Dict> {
    return runProgram(this.standalone(name, args), this.call.signal);
  }

  standalone(name: string, args: Dict): Program {
    return this.wantingJson(standaloneFile(name), args, [process.execPath]);
  }

  /** A module that takes the path of a file of JSON arguments, run by `interpreter` if one is given. */
  wantingJson(file: string, args: Dict, interpreter: readonly string[] = []): Program {
    return this.carrying(readFileSync(file), stringifyJson(this.withFlags(args)), interpreter);
  }

  /** The arguments with the `_ansible_*` keys that tell a module how it is run. */
  withFlags(args: Dict): Dict {
    const { name, checkMode, diffMode } = this.call;
    const flags = dictOf({ _ansible_check_mode: checkMode, _ansible_diff: diffMode, _ansible_module_name: name });
    return new Map([...args, ...flags]);
  }

  /** A module that takes the path of a file that holds `args`. */
  carrying(module: Buffer, args: string, interpreter: readonly string[]): Program {
    const { env, cwd } = this.call;
    // The other user may be unable to read our files, so all that it needs arrives on standard input.
    const parcel = { module: module.toString('base64'), interpreter, args, env: this.added };
    return {
      command: [...(this.become?.command ?? []), process.execPath, '-e', readFileSync(`${DIST}/unpack.cjs`, 'utf8')],
      input: `${this.become?.password ?? ''}\n${JSON.stringify(parcel)}`,
      cwd,
      env,
    };
  }
}
