import { existsSync, readFileSync } from 'node:fs';
import { has, run } from './shell.js';

const FONT = 'fonts-dejavu-core';
const FONT_FOLDERS = ['/usr/share/fonts/truetype', '/usr/share/fonts/opentype'];

/** What `provide` needs to know of this machine, and its way to run a command there. */
export function thisMachine(findChromium) {
  const release = existsSync('/etc/os-release') ? readFileSync('/etc/os-release', 'utf8') : '';
  return {
    linux: process.platform === 'linux',
    // Ubuntu has apt too, but its chromium is a snap.
    debian: /^ID="?debian"?$/m.test(release),
    root: process.getuid?.() === 0,
    hasBrowser: (headless) => findChromium(headless) !== undefined,
    hasFont: () => FONT_FOLDERS.some((folder) => existsSync(folder)),
    has,
    run,
  };
}

/**
 * Gets a browser and, for the tests, the programs that they run. Returns the commands that the user has to run for
 * whatever is still missing. The ecosystem tests need Firefox too.
 */
export function provide(machine, { tests, ecosystem = false }) {
  const { linux, debian, root, hasBrowser, hasFont } = machine;
  const browsers = () => [
    ...(hasBrowser(true) ? [] : ['chromium-headless-shell']),
    ...(!tests || hasBrowser(false) ? [] : ['chromium']),
  ];
  const programs = {
    git: 'git',
    python3: 'python3',
    openssl: 'openssl',
    procps: 'ps',
    jq: 'jq',
    ...(ecosystem && { 'firefox-esr': 'firefox-esr' }),
    ...(linux && { xvfb: 'xvfb-run', xauth: 'xauth' }),
  };
  const tools = () => (tests ? Object.keys(programs).filter((name) => !machine.has(programs[name])) : []);
  const apt = (packages) => `apt-get install -y --no-install-recommends ${packages.join(' ')}`;
  const missing = () => [...browsers(), ...tools(), ...(debian && !hasFont() ? [FONT] : [])];

  if (debian && root && missing().length > 0) {
    // One unreachable source fails the update, and the install may work all the same.
    machine.run('apt-get update -qq');
    machine.run(`DEBIAN_FRONTEND=noninteractive ${apt(missing())}`);
  }
  const download = `npx playwright install ${tests ? '' : '--only-shell '}chromium`;
  if (browsers().length > 0) machine.run(download);

  const sudo = root ? '' : 'sudo ';
  const install = (packages) => `${sudo}apt-get update && ${sudo}${apt(packages)}`;
  if (debian) return browsers().length + tools().length > 0 ? [install(missing())] : [];
  return [
    ...(browsers().length > 0 ? [download.replace('install', 'install --with-deps')] : []),
    ...(tools().length > 0 ? [linux ? install(tools()) : `brew install ${tools().join(' ')}`] : []),
  ];
}
