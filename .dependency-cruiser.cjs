// The floors of runner/, lowest first. A folder imports only from floors below its own, types included.
const FLOORS = [
  ['installation.ts'],
  ['settings', 'sandbox'],
  ['vault'],
  ['template'],
  ['playbook'],
  ['inventory'],
  ['variables'],
  ['actions'],
  ['actions/python'],
  ['execute'],
  ['report', 'overlay', 'doc'],
  ['stack', 'check', 'fixture'],
  ['operator'],
  ['api'],
  ['api.ts', 'cli'],
];

const folders = FLOORS.flat();

/** A folder's files, without those of a folder inside it that has a floor of its own. */
function filesOf(folder) {
  const inner = folders.filter((other) => other.startsWith(`${folder}/`)).map((other) => `(?!${other}/)`);
  return `^runner/${inner.join('')}${folder}(/|$)`;
}

module.exports = {
  forbidden: [
    ...FLOORS.flatMap((floor, level) =>
      floor.map((folder) => ({
        name: `${folder} uses only lower floors`,
        severity: 'error',
        from: { path: filesOf(folder) },
        to: { path: '^runner/', pathNot: [folder, ...FLOORS.slice(0, level).flat()].map(filesOf) },
      })),
    ),
    {
      name: 'each folder of runner has a floor',
      severity: 'error',
      from: { path: '^runner/', pathNot: folders.map(filesOf) },
      to: {},
    },
    { name: 'modules never use runner', severity: 'error', from: { path: '^modules/' }, to: { path: '^runner/' } },
    {
      name: 'no two folders of modules import each other',
      severity: 'error',
      scope: 'folder',
      from: { path: '^modules/[^/]+$' },
      to: { circular: true },
    },
  ],
  options: { parser: 'swc', includeOnly: '^(runner|modules)/' },
};
