import { createRoot } from 'react-dom/client';
import { directory } from './directory.js';
import { App } from './views/app.js';

void directory.refresh();
document.addEventListener('visibilitychange', () => {
  if (!document.hidden) void directory.refresh();
});
createRoot(document.getElementById('root')!).render(<App />);
