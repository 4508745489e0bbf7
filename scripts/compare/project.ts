export type Data = string | number | boolean | null | Data[] | Fields;
export type Fields = { [key: string]: Data };

/** A small Ansible project, and the arguments to run it with. */
export interface Project {
  readonly arguments: string[];
  readonly files: Fields;
}

/** What a run did: each host's marks in order, the recap and the exit code. */
export interface Behaviour {
  readonly exit: number;
  readonly marks: Record<string, string[]>;
  readonly recap: Record<string, string>;
}

/** Reads output in Ansible's form. A mark is a message such as `<<host m3 values>>`. */
export function behaviourOf(output: string, exit: number): Behaviour {
  const marks: Behaviour['marks'] = { a: [], b: [], c: [] };
  for (const [, host = '', mark = ''] of output.matchAll(/"msg": "<<([abc]) (.*?)>>"/g)) marks[host]?.push(mark);
  const lines = [...output.matchAll(/^([abc]) +: (ok=.*?) *$/gm)];
  const recap = Object.fromEntries(lines.map(([, host, counts = '']) => [host, counts.replace(/ +/g, ' ')]));
  return { exit, marks, recap };
}

export function isFields(data: Data | undefined): data is Fields {
  return typeof data === 'object' && data !== null && !Array.isArray(data);
}
