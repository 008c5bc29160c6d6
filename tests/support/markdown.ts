const FENCED = /^( *)(`{3,})(\w*).*\n([\s\S]*?)^ *\2 *$/gm;

/** The fenced code blocks of a page, each with the line that it starts on and the text before it. */
export function codeBlocks(markdown: string) {
  return [...markdown.matchAll(FENCED)].map((match) => {
    const before = markdown.slice(0, match.index);
    return { language: match[3], code: match[4], line: before.split('\n').length, before };
  });
}

export function withoutCodeBlocks(markdown: string) {
  return markdown.replace(FENCED, '');
}
