import { resolve } from 'node:path';
import type { Contender } from './workload.ts';

export const NODE = process.execPath;
export const PLAYSHIFT = [NODE, resolve('dist/playshift.cjs')];

export const times = <Item>(count: number, make: (index: number) => Item): Item[] =>
  Array.from({ length: count }, (_, index) => make(index));
export const play = (tasks: unknown[], keywords = {}): unknown[] => [
  { hosts: 'localhost', gather_facts: false, ...keywords, tasks },
];
export const configMap = (index: number): unknown => ({
  apiVersion: 'v1',
  kind: 'ConfigMap',
  metadata: { name: `config-${index}` },
  data: { index: String(index), colour: 'green' },
});
export const k8s = (definition: unknown): unknown => ({ 'kubernetes.core.k8s': { namespace: '{{ ns }}', definition } });
export const taskEach = (count: number): unknown[] => play(times(count, (index) => k8s(configMap(index))));
export const oneTask = (count: number): unknown[] => play([k8s(times(count, configMap))]);
export const setFacts = (count: number): unknown[] =>
  play(times(count, (index) => ({ set_fact: { [`fact_${index}`]: `{{ ${index} + 1 }}` } })));

export const words = (file: string): string[] => [file, '-e', 'ns=NAMESPACE'];
export const ours = (file = 'play.yml', name = 'playshift run'): Contender => ({
  name,
  command: [...PLAYSHIFT, 'run', ...words(file)],
});
export const ansible = (file = 'play.yml'): Contender => ({
  name: 'ansible-playbook',
  command: ['ansible-playbook', ...words(file)],
});
export const versus = (peer: string): { ours: string; peer: string } => ({ ours: 'playshift run', peer });
