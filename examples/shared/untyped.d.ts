// Imported only for their side effects.
declare module '@hotwired/turbo';
declare module 'htmx-ext-sse';
