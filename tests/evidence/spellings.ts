import fc from 'fast-check';

/** A secret as it could stand in a file, written here apart from the scrubber's own list. */
export function spellingsOf(secret: string): string[] {
  const inJson = JSON.stringify(secret).slice(1, -1);
  return [
    secret,
    inJson,
    JSON.stringify(inJson).slice(1, -1),
    encodeURIComponent(secret),
    secret.replace(/[&<>"]/g, (char) => `&${{ '&': 'amp', '<': 'lt', '>': 'gt', '"': 'quot' }[char]};`),
    Buffer.from(secret).toString('hex'),
  ];
}

/** Signs that JSON, HTML, Markdown or a URL has to escape, between runs of letters that `leaksOf` can look for. */
export const awkwardSecret = fc
  .tuple(
    fc.stringMatching(/^[g-z]{18}$/),
    fc.array(fc.constantFrom(...'"\'\\<>&_*|#@$é '.split('')), { minLength: 2, maxLength: 2 }),
  )
  .map(([letters, signs]) => letters.slice(0, 6) + signs[0] + letters.slice(6, 12) + signs[1] + letters.slice(12));

/** Where any six letters or digits in a row of a secret are left. */
export function leaksOf(secret: string, outputs: string[]): string[] {
  const pieces = secret.match(/[a-z\d]{6}/gi)!;
  const leak = new RegExp(pieces.join('|'), 'i');
  return outputs.flatMap((output) => {
    const text = output.replace(/(base64,|"jpeg":")[\w+/=]+/g, '');
    const at = text.search(leak);
    return at < 0 ? [] : `${text.split('\n')[0]}: ${text.slice(Math.max(0, at - 80), at + 80)}`;
  });
}
