import type { Literal } from '../../fixtures/playwright/outline.js';
import { known } from '../door.js';
import { slug } from '../output/paths.js';

const READER = 'secretFromEnv';
/** What is assigned to such a name is a secret even if no run used it, unless it is a selector or a label. */
const SECRET_OWNER = /(password|passwd|passphrase|secret|api_?key|(access|auth)_?token)$/i;
const NAMES_FIELD = /^$|^[#.[]|^input\b|^(password|secret)$/i;

/** Turns the secrets in a kept test's literals into reads of environment variables. */
export class SecretReads {
  private readonly variables = new Map<string, { name: string; line: number }>();

  /** `file` is the name of the spec's file. */
  constructor(private readonly file: string) {}

  /** The code to stand in place of a literal, if it has a secret. */
  inPlaceOf(literal: Literal): string | undefined {
    const { kind, text, flags, owner = '' } = literal;
    const isWhole = (text !== '' && known.knows(text)) || (SECRET_OWNER.test(owner) && !NAMES_FIELD.test(text));
    const parts = isWhole ? ['', text, ''] : known.split(text);
    if (parts.length === 1) return undefined;
    const inside = parts
      .map((part, index) => (index % 2 ? `\${${this.read(part, literal)}}` : part.replace(/[\\`]|\$(?=\{)/g, '\\$&')))
      .join('');
    if (kind === 'template') return inside;
    const code = parts[1] === text ? this.read(text, literal) : `\`${inside}\``;
    return kind === 'regexp' ? `new RegExp(${code}, '${flags}')` : code;
  }

  names(): string[] {
    return [...this.variables.values()].map(({ name }) => name);
  }

  /** The function that those reads call. It is hoisted, so it can end the file. */
  reader(): string {
    if (this.variables.size === 0) return '';
    const type = /\.[cm]?tsx?$/.test(this.file) ? ': string' : '';
    const origins = [...this.variables.values()].map(
      ({ name, line }) => `// ${name} is the secret in ${this.file}:${line}.`,
    );
    return `
${origins.join('\n')}
function ${READER}(name${type})${type} {
  const value = process.env[name];
  if (!value) throw new Error(\`Set the environment variable \${name}. The end of this file says which secret it is.\`);
  return value;
}
`;
  }

  private read(secret: string, { owner = 'secret', line }: Literal): string {
    if (!this.variables.has(secret)) {
      const words = `${this.file.split('.')[0]} ${owner.replace(/(?<=[a-z])(?=[A-Z])/g, ' ')}`;
      const stem = `E2E_${slug(words).replaceAll('-', '_').toUpperCase()}`;
      let name = stem;
      for (let n = 2; this.names().includes(name); n++) name = `${stem}_${n}`;
      this.variables.set(secret, { name, line });
    }
    return `${READER}('${this.variables.get(secret)!.name}')`;
  }
}
