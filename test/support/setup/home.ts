import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Workspace } from '../../../runner/sandbox/workspace.ts';

/** An empty home folder for the run, so that no test finds ~/.kube/config. */
export default function setup(project) {
  const home = new Workspace(join(tmpdir(), 'playshift-home-'));
  project.provide('home', home.folder);
  return () => home.close();
}
