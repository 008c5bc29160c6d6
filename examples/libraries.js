/**
 * Each case's last release with the bug, and the first without it.
 * `aliases` maps a package to the name that package.json installs it under, less the version.
 */
export const libraries = {
  ai: { before: '6.0.294', after: '6.0.295', aliases: { ai: 'ai' } },
  htmx: { before: '2.2.0', after: '2.2.1', aliases: { 'htmx-ext-sse': 'htmx-ext-sse' } },
  ollama: { before: '0.6.0', after: '0.6.1', aliases: { ollama: 'ollama' } },
  'socket-io': { before: '4.7.4', after: '4.7.5', aliases: { 'socket.io-client': 'socket.io-client' } },
  trpc: {
    before: '11.13.4',
    after: '11.14.0',
    aliases: { '@trpc/client': 'trpc-client', '@trpc/server': 'trpc-server' },
  },
  turbo: { before: '8.0.4', after: '8.0.5', aliases: { '@hotwired/turbo': 'turbo' } },
};
