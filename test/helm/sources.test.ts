import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { describe, expect, test } from 'vitest';
import { chart, startShelf, VERSIONS, workshop } from './support.ts';

const PASSWORD = `it's "marten", 77:30`;

describe.each(VERSIONS)('with Helm %i', (version) => {
  async function lockedShelf(context) {
    const shop = workshop(version, context, chart());
    await shop.helm('package', 'lamp', '-d', 'repo');
    await shop.helm('repo', 'index', 'repo');
    const shelf = await startShelf(join(shop.folder, 'repo'));
    shelf.login = `reader:${PASSWORD}`;
    return { shop, shelf };
  }

  test('a login reaches a repository, a URL and a registry, and neither a command line nor a result', async (context) => {
    const { shop, shelf } = await lockedShelf(context);
    const login = { username: 'reader', password: PASSWORD };
    const inUrl = shelf.url.replace('//', `//reader:${encodeURIComponent(PASSWORD)}@`);
    const sources = [
      { chart_ref: 'lamp', repo_url: shelf.url, ...login },
      { chart_ref: `${shelf.url}/lamp-0.1.0.tgz`, ...login },
      { chart_ref: `oci://${shelf.host}/charts/lamp`, plain_http: true, ...login },
      { chart_ref: 'lamp', repo_url: inUrl },
    ];
    const results = [];
    for (const [at, source] of sources.entries()) {
      results.push(await shop.call('helm_pull', { ...source, destination: `out/${at}` }));
      expect(results.at(-1), results.at(-1).msg).toMatchObject({ changed: true });
      expect(readdirSync(join(shop.folder, `out/${at}`))).toEqual(['lamp-0.1.0.tgz']);
    }
    expect(JSON.stringify([results, shop.commands()])).not.toContain('marten');
    expect(existsSync(join(shop.folder, 'home/config/repositories.yaml'))).toBe(false);
    expect(shop.leftovers()).toEqual([]);
  });

  test.for(['', 'marten', 'x-oauth-basic'])(
    "a token that is the user's name, with the password '%s', stays private",
    async (password, context) => {
      const { shop, shelf } = await lockedShelf(context);
      await shop.helm('repo', 'add', 'open', (await startShelf(join(shop.folder, 'repo'))).url);
      shelf.login = `marten:${password}`;
      const url = shelf.url.replace('//', `//marten${password && `:${password}`}@`);
      const results = [
        await shop.call('helm_template', { chart_ref: `${url}/lamp-0.1.0.tgz`, chart_version: '2.0.0' }),
        await shop.call('helm_template', { chart_ref: 'lamp', chart_repo_url: url }, { checkMode: true }),
        await shop.call('helm_repository', { name: 'shelf', url }, { checkMode: true }),
        await shop.call('helm_repository', { name: 'shelf', url }),
        await shop.call('helm_repository', { name: 'shelf', url }),
        await shop.call('helm_template', { chart_ref: 'shelf/lamp' }),
        await shop.call('helm_repository', { name: 'wrong', url: url.replaceAll('marten', 'marten2') }),
      ];
      const rendered = { stdout: expect.stringContaining('white') };
      const [added, refused] = [{ changed: true }, { failed: true, msg: expect.stringContaining('401') }];
      expect(results).toMatchObject([rendered, rendered, added, added, { changed: false }, rendered, refused]);
      expect(JSON.parse(await shop.helm('repo', 'list', '-o', 'json')).map(({ name }) => name)).toEqual([
        'open',
        'shelf',
      ]);
      expect(JSON.stringify([results, shop.commands()])).not.toContain('marten');
    },
  );

  test('a login reaches a values file and a plugin, in an archive or in Git, and no command line', async (context) => {
    const { shop, shelf } = await lockedShelf(context);
    const script = `alias git='git -c user.name=a -c user.email=a@a.invalid'
      echo 'colour: teal' >repo/values.yaml
      for name in packed cloned; do mkdir $name; printf 'name: %s\\nversion: 0.1.0\\ncommand: echo' $name >$name/plugin.yaml; done
      tar czf repo/packed.tgz -C packed plugin.yaml
      git init -q cloned; git -C cloned add -A; git -C cloned commit -qm first
      git clone -q --bare cloned repo/cloned.git; git -C repo/cloned.git update-server-info`;
    await execa('sh', ['-ec', script], { cwd: shop.folder });
    const url = shelf.url.replace('//', `//reader:${encodeURIComponent(PASSWORD)}@`);
    const call = { env: { GIT_TRACE: join(shop.folder, 'git.log') } };
    const results = [
      await shop.call('helm_template', { chart_ref: './lamp', values_files: [`${url}/values.yaml`] }),
      await shop.call('helm_plugin', { plugin_path: `${url}/packed.tgz`, verify: false }),
      await shop.call('helm_plugin', { plugin_path: `${url}/cloned.git`, verify: false }, call),
      await shop.call('helm_plugin', { plugin_name: 'cloned', state: 'latest' }, call),
    ];
    expect(results).toMatchObject([
      { stdout: expect.stringContaining('teal') },
      { msg: 'Plugin installed successfully' },
      { msg: 'Plugin installed successfully' },
      { msg: 'Plugin is up to date' },
    ]);
    const gitCommands = readFileSync(call.env.GIT_TRACE, 'utf8');
    expect(gitCommands).toContain('remote-http');
    expect(JSON.stringify([results, shop.commands(), gitCommands])).not.toContain('marten');
    expect(shop.leftovers()).toEqual([]);
  });

  test('a login in a URL stays out of a result that needs no download, and out of a failure', async (context) => {
    const shop = workshop(version, context, chart());
    const { host } = await startShelf(join(shop.folder, 'tmp'));
    const at = `reader:marten@${host}`;
    const results = [
      await shop.call('helm_pull', {
        chart_ref: `oci://${at}/lamp`,
        chart_version: '0.1.0',
        untar_chart: true,
        destination: '.',
      }),
      await shop.call('helm_repository', { name: 'shelf', repo_url: `http://${at}`, state: 'absent' }),
      await shop.call('helm_template', { chart_ref: './lamp', values_files: [`http://${at}/missing.yaml`] }),
    ];
    expect(results.map((result) => JSON.stringify(result).includes(host))).toEqual([true, true, true]);
    expect(JSON.stringify(results)).not.toContain('marten');
  });

  test("a registry's login is taken once, then a new password, and is dropped once", async (context) => {
    const { shop, shelf } = await lockedShelf(context);
    const auth = async (args, call) => {
      const result = await shop.call(
        'helm_registry_auth',
        { host: `oci://${shelf.host}/charts`, insecure: true, ...args },
        call,
      );
      return result.failed ? result.msg : result.changed;
    };
    const render = () => shop.call('helm_template', { chart_ref: `oci://${shelf.host}/charts/lamp`, plain_http: true });
    const login = { username: 'reader', password: PASSWORD };
    expect([await auth(login, { checkMode: true }), await auth(login), await auth(login)]).toEqual([true, true, false]);
    shelf.login = 'reader:newer-2290';
    expect(await auth({ ...login, password: 'newer-2290' })).toBe(true);
    expect((await render()).stdout).toContain('colour: "white"');
    expect([await auth({ state: 'absent' }), await auth({ state: 'absent' })]).toEqual([true, false]);
    expect((await render()).failed).toBe(true);
    expect(shop.commands().join()).not.toMatch(/marten|newer/);
  });

  test('check mode adds no repository, yet finds its charts; a real run repairs a lost index', async (context) => {
    const { shop, shelf } = await lockedShelf(context);
    const repository = { name: 'shelf', url: shelf.url, username: 'reader', password: PASSWORD };
    const render = async (call) => (await shop.call('helm_template', { chart_ref: 'shelf/lamp' }, call)).stdout;
    expect(await shop.call('helm_repository', repository, { checkMode: true })).toMatchObject({ changed: true });
    expect(await render({ checkMode: true })).toContain('white');
    expect(existsSync(join(shop.folder, 'home/config/repositories.yaml'))).toBe(false);
    await shop.call('helm_repository', repository);
    rmSync(join(shop.folder, 'home/cache'), { recursive: true });
    expect(await shop.call('helm_repository', { name: 'shelf', url: `${shelf.url}/` })).toMatchObject({
      changed: false,
    });
    expect(await render()).toContain('white');
  });

  test('check mode fetches dependencies into a copy of the chart', async (context) => {
    const about =
      'apiVersion: v2\nname: stand\nversion: 1.0.0\ndependencies: [{name: lamp, version: 0.1.0, repository: "file://../lamp"}]';
    const shop = workshop(version, context, { ...chart(), ...chart('stand', { 'Chart.yaml': about }) });
    const { stdout } = await shop.call(
      'helm_template',
      { chart_ref: 'stand', dependency_update: true },
      { checkMode: true },
    );
    expect(stdout).toContain('# Source: stand/charts/lamp/');
    expect(readdirSync(join(shop.folder, 'stand'))).toEqual(['Chart.yaml', 'templates', 'values.yaml']);
    expect(readFileSync(join(shop.folder, 'lamp/values.yaml'), 'utf8')).toContain('white');
  });

  test('a plugin from Git is installed once, and updated when its source has moved', async (context) => {
    const about = (number) => `name: hello\nversion: ${number}\ndescription: Says hello\ncommand: echo hello\n`;
    const shop = workshop(version, context, { 'source/plugin.yaml': about('0.1.0'), 'next.yaml': about('0.2.0') });
    const git = (script) =>
      execa('sh', ['-ec', `alias git='git -c user.name=a -c user.email=a@a.invalid'\n${script}`], { cwd: shop.folder });
    const publish = 'git -C source add -A; git -C source commit -qm next; git -C source push -q ../hello.git HEAD:main';
    await git(`git init -qb main source; git init -qb main --bare hello.git; ${publish}`);
    // Helm asks the URL whether it is an archive, and Git then reads the folder in its place.
    const { url } = await startShelf(join(shop.folder, 'tmp'));
    const env = {
      GIT_CONFIG_COUNT: '1',
      GIT_CONFIG_KEY_0: `url.${shop.folder}/.insteadOf`,
      GIT_CONFIG_VALUE_0: `${url}/`,
    };
    const plugin = async (args, checkMode = false) => {
      const result = await shop.call('helm_plugin', args, { env, checkMode });
      return result.failed ? result.msg : result.changed;
    };
    const [install, update] = [{ plugin_path: `${url}/hello.git` }, { plugin_name: 'hello', state: 'latest' }];
    expect([await plugin(install), await plugin(install, true), await plugin(install)]).toEqual([true, false, false]);
    expect(await plugin(update)).toBe(false);
    await git(`cp next.yaml source/plugin.yaml; ${publish}`);
    expect(await plugin(update)).toBe(true);
    const { plugin_list } = await shop.call('helm_plugin_info', {});
    expect(plugin_list).toEqual([{ name: 'hello', version: '0.2.0', description: 'Says hello' }]);
  });
});
