import { useSyncExternalStore, type ComponentProps, type MouseEvent, type ReactNode } from 'react';

function subscribe(listener: () => void): () => void {
  addEventListener('popstate', listener);
  return () => removeEventListener('popstate', listener);
}

export function usePath(): string {
  return useSyncExternalStore(subscribe, () => location.pathname);
}

export function Link(props: ComponentProps<'a'> & { href: string }): ReactNode {
  const onClick = (event: MouseEvent): void => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    history.pushState(null, '', props.href);
    dispatchEvent(new PopStateEvent('popstate'));
  };
  return <a {...props} onClick={onClick} />;
}
