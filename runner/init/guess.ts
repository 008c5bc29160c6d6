import { packageManager, projectCommand } from '../../fixtures/package-manager.js';
import { portAdvice, READS_PORT, type Guess, type Project } from './project.js';
import { guessPython } from './python.js';

/** Development servers that take their port from a flag. */
const DEV_SERVERS = [
  { name: 'Vite', runs: /(?:^|\s)vite(?!\S)(?! +(?:build|preview))/, direct: 'vite', portFlag: '--strictPort --port ' },
  // It refuses its own scripts and socket to a page at any host but the one that it was given, so the page would not hydrate.
  {
    name: 'Next.js',
    runs: /(?:^|\s)next(?!\S)(?! +(?:build|start|lint))/,
    direct: 'next dev',
    portFlag: '--hostname 127.0.0.1 --port ',
    slow: true,
  },
  { name: 'Nuxt', runs: /\bnux[ti] dev\b/, direct: 'nuxt dev', slow: true },
  { name: 'Astro', runs: /\bastro dev\b/, direct: 'astro dev', slow: true },
  { name: 'React Router', runs: /\breact-router dev\b/, direct: 'react-router dev', slow: true },
  { name: 'Angular', runs: /\bng serve\b/, direct: 'ng serve', slow: true },
];

const NODE_ENTRIES = ['server', 'src/server', 'server/index', 'app', 'index', 'src/index'].flatMap((name) =>
  ['js', 'mjs', 'cjs'].map((extension) => `${name}.${extension}`),
);

export function guessApp(project: Project): Guess {
  const backend = guessPython(project) ?? go(project);
  const front = laravel(project) ?? devServer(project);
  if (front && backend) {
    const advice = `There is also ${backend.found}. If the page needs it, add it under \`app.services\`.`;
    return { ...front, advice };
  }
  return front ?? script(project, 'start') ?? nodeFile(project) ?? backend ?? script(project, 'dev') ?? standIn();
}

/** For `--start`: what serves the app as its developer runs it, on the port that it chooses itself. */
export function guessStart(project: Project): string {
  const found = script(project, 'dev') ?? script(project, 'start') ?? script(project, 'serve') ?? nodeFile(project);
  return found ? [found.setup ?? [], found.command].flat().join(' && ') : 'THE COMMAND THAT STARTS THE APP';
}

function devServer(project: Project): Guess | undefined {
  const manager = packageManager(project.dir).name;
  for (const name of ['dev', 'start', 'serve']) {
    const text = project.script(name) ?? '';
    // Quotes are blanked so that the commands inside `concurrently "vite" "node api.js"` are seen.
    const server = DEV_SERVERS.find(({ runs }) => runs.test(text.replace(/["']/g, ' ')));
    if (!server) continue;
    const { portFlag = '--port ', slow } = server;
    const guess = { found: `${server.name}, from the "${name}" script`, portFlag, slow };
    // A flag added to a script reaches its last command only.
    const last = text.split('&&').at(-1)!;
    if (server.runs.test(last) && !/["'&|;]/.test(last)) {
      return { ...guess, command: `${manager} run ${name}${manager === 'npm' ? ' --' : ''}` };
    }
    const advice = `The "${name}" script starts more than ${server.name}. Add the rest under \`app.services\`.`;
    return { ...guess, command: projectCommand(server.direct, project.dir), advice };
  }
  return undefined;
}

function script(project: Project, name: string): Guess | undefined {
  const text = project.script(name);
  if (!text) return undefined;
  const manager = packageManager(project.dir).name;
  const entry = text.split(/\s+/).find((word) => /\.[cm]?[jt]s$/.test(word));
  const setsPort = /\bPORT=/.test(text);
  return {
    found: `the "${name}" script`,
    command: `${manager} run ${name}`,
    setup: name === 'start' && project.script('build') ? `${manager} run build` : undefined,
    advice: setsPort ? `That script sets PORT itself, and must not. ${READS_PORT}` : portAdvice(project, entry),
  };
}

function nodeFile(project: Project): Guess | undefined {
  const file = NODE_ENTRIES.find((entry) => /\.listen\(|\bserve\(/.test(project.read(entry) ?? ''));
  if (!file) return undefined;
  return { found: `a Node server in ${file}`, command: `node ${file}`, advice: portAdvice(project, file) };
}

/** Its "dev" script starts Vite, which serves only the assets. */
function laravel(project: Project): Guess | undefined {
  if (!project.has('artisan')) return undefined;
  const build = project.script('build') ? ` && ${packageManager(project.dir).name} run build` : '';
  return {
    found: 'Laravel, from artisan',
    // Without --no-reload, it keeps most variables from the app and serves one request at a time.
    command: 'PHP_CLI_SERVER_WORKERS=8 php artisan serve --no-reload',
    portFlag: '--port=',
    setup: `composer install --no-interaction${build}`,
    advice: 'A copy of a revision has no file that git ignores. If the database is one, create it in `setup`.',
  };
}

function go(project: Project): Guess | undefined {
  if (!project.has('go.mod')) return undefined;
  const commands = project.list('cmd').filter((name) => /^[\w-]+$/.test(name));
  const name = commands.find((command) => /serv|web|api/.test(command)) ?? commands[0];
  const folder = project.has('main.go') || !name ? '.' : `./cmd/${name}`;
  return {
    found: 'a Go module',
    command: `go run ${folder}`,
    // It fills Go's build cache outside the test's time, and leaves no file behind.
    setup: `go build -o /dev/null ${folder}`,
    advice: portAdvice(project, `${folder}/main.go`),
  };
}

function standIn(): Guess {
  const server = `require('http').createServer((_, res) => res.end('Set app.command')).listen(process.env.PORT)`;
  return {
    found: 'none: init cannot tell how this app starts, so a stand-in runs for now',
    command: `node -e "${server}"`,
    advice: `Set \`app.command\` to what starts your app. ${READS_PORT}`,
  };
}
