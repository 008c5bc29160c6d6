import htmx from 'htmx.org';

// The extension looks for htmx on the window, as soon as it is imported.
Object.assign(window, { htmx });
