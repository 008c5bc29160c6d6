import { portAdvice, type Guess, type Project } from './project.js';

const ENTRIES = ['server.py', 'app.py', 'main.py', 'streamlit_app.py', 'app/main.py', 'src/main.py'];
const PACKAGE_ENTRIES = ['__init__.py', 'main.py', 'app.py', 'server.py'];
const CREATES_APP = /^([ \t]*)(\w+)(?::[^=\n]*)? *= *(?:\w+\.)*(FastAPI|Starlette|Flask)\(/m;
const SERVES = /\bPORT\b|serve_forever|run_app\(|\.(run|listen|serve|launch)\(/;

export function guessPython(project: Project): Guess | undefined {
  const venv = ['.venv', 'venv', 'env'].find((folder) => project.has(`${folder}/pyvenv.cfg`));
  const tool = ['uv', 'poetry'].find((name) => project.has(`${name}.lock`));
  const python = venv ? `${venv}/bin/python` : tool ? `${tool} run python` : 'python3';
  const advice = (venv ?? tool) ? undefined : 'Activate your virtual environment first, if you have one.';
  if (project.has('manage.py') && !/\bflask\b/.test(project.read('manage.py') ?? '')) {
    return {
      found: 'Django, from manage.py',
      command: `${python} manage.py runserver --noreload`,
      portFlag: '127.0.0.1:',
      advice,
    };
  }
  for (const file of candidates(project)) {
    const guess = frameworkIn(file, project.read(file) ?? '');
    if (guess) return { ...guess, command: `${python} -m ${guess.command}`, advice };
  }
  const file = ENTRIES.find((entry) => SERVES.test(project.read(entry) ?? ''));
  return file
    ? { found: `a Python program in ${file}`, command: `${python} ${file}`, advice: portAdvice(project, file) }
    : undefined;
}

function candidates(project: Project): string[] {
  const named = (folder: string): string[] =>
    project.list(folder).filter((name) => /^(?!test|conftest)\w+(\.py)?$/.test(name));
  const packages = [...named('.'), ...named('src').map((name) => `src/${name}`)];
  const inPackages = packages.flatMap((folder) => PACKAGE_ENTRIES.map((file) => `${folder}/${file}`));
  return [...ENTRIES, ...named('.').filter((name) => name.endsWith('.py')), ...inPackages];
}

function frameworkIn(file: string, text: string): Guess | undefined {
  if (/^(import|from) streamlit\b/m.test(text)) {
    const command = `streamlit run ${file} --server.headless true --server.address 127.0.0.1`;
    return { found: `Streamlit, from ${file}`, command, portFlag: '--server.port ', slow: true };
  }
  const match = CREATES_APP.exec(text);
  if (!match) return undefined;
  const [, indent, variable, framework] = match;
  const factory = indent ? [...text.slice(0, match.index).matchAll(/^def (\w+)\(/gm)].at(-1)?.[1] : undefined;
  // The module may call its own factory, with arguments that only it knows.
  const made = factory && new RegExp(`^(\\w+)(?::[^=\\n]*)? *= *${factory}\\(`, 'm').exec(text)?.[1];
  const name = indent ? (made ?? factory) : variable;
  if (!name) return undefined;
  const module = file.replace(/(\/__init__)?\.py$/, '');
  const inSrc = /^src\/.*\//.test(file);
  const target = `${(inSrc ? module.slice('src/'.length) : module).replaceAll('/', '.')}:${name}`;
  const command =
    framework === 'Flask'
      ? `flask --app ${inSrc ? `${module}:${name}` : target} run`
      : `uvicorn ${target}${inSrc ? ' --app-dir src' : ''}${name === factory ? ' --factory' : ''}`;
  return { found: `${framework}, from ${file}`, command, portFlag: '--port ' };
}
