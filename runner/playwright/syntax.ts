// Reads a spec's source with the Babel inside Playwright, which is private, and knows every syntax that a spec may have.
import { createRequire } from 'node:module';

export interface Span {
  start: number;
  end: number;
}

interface Node extends Span {
  type: string;
  name?: string;
  callee?: Node;
  object?: Node;
  property?: Node;
  arguments?: Node[];
  imported?: Node;
  shorthand?: boolean;
  leadingComments?: (Span & { loc: Node['loc'] })[];
  loc: Record<'start' | 'end', { line: number }>;
}

interface Path {
  node: Node;
  parentPath: Path;
  scope: { getBinding(name: string): { identifier: Node; path: Path } | undefined };
  getStatementParent(): Path;
  traverse(visitor: object): void;
}

interface Babel {
  babelParse(code: string, filename: string, isModule: boolean): object;
  traverse(ast: object, visitor: object): void;
}

/** What has to change in a spec file to keep one of its tests, under another `test`. */
export interface SpecSyntax {
  /** The name under which the file has its `test`. */
  name: string;
  /** Where that is declared, and what has to stand before another name there: `test as `, `test: ` or nothing. */
  declaration: Span & { lead: string; statementEnd: number };
  /** The other tests. */
  others: Span[];
  usesRequire: boolean;
}

const MODIFIERS = ['only', 'skip', 'fixme', 'fail'];

/** Undefined if no test is declared on that line, as when a helper declares it. */
export function syntaxOf(source: string, file: string, line: number): SpecSyntax | undefined {
  const playwright = createRequire(createRequire(import.meta.url).resolve('@playwright/test'));
  const babel = playwright('playwright/lib/transform/babelBundle') as Babel;
  const calls: Path[] = [];
  babel.traverse(babel.babelParse(source, file, true), { CallExpression: (path: Path) => void calls.push(path) });
  const nameOf = ({ node: { callee } }: Path): string | undefined =>
    MODIFIERS.includes(callee!.property?.name ?? '') ? callee!.object!.name : callee!.name;
  const tests = calls.filter(
    (call) => nameOf(call) && call.node.arguments!.length > 1 && /Function/.test(call.node.arguments!.at(-1)!.type),
  );
  const own = tests.find(({ node }) => node.loc.start.line === line);
  const name = own && nameOf(own)!;
  const binding = name && own.scope.getBinding(name);
  if (!binding) return undefined;

  const { identifier, path } = binding;
  let lead = path.node.imported?.start === identifier.start ? `${name} as ` : '';
  path.traverse({
    ObjectProperty: ({ node }: Path) => {
      if (node.shorthand && node.start === identifier.start) lead = `${name}: `;
    },
  });
  const statement = path.getStatementParent().node;
  const others = tests.filter(
    (test) => test !== own && nameOf(test) === name && test.parentPath.node.type === 'ExpressionStatement',
  );
  return {
    name,
    declaration: { start: identifier.start, end: identifier.start + name.length, lead, statementEnd: statement.end },
    others: others.map(({ parentPath: { node } }) => ({
      start: node.leadingComments?.[0]?.start ?? node.start,
      end: node.end,
    })),
    usesRequire: !/^\s*import[\s{*]/m.test(source),
  };
}
