import { useLayoutEffect, useState } from 'preact/hooks';

const KEY = 'leafward-theme';

/** The page follows the system until someone switches it. Gives the function that does. */
export function useTheme(): () => void {
  const [theme, setTheme] = useState(() => localStorage.getItem(KEY));
  useLayoutEffect(() => {
    if (!theme) return;
    document.documentElement.dataset.theme = theme;
    localStorage.setItem(KEY, theme);
  }, [theme]);
  const ofSystem = () => (matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light');
  return () => setTheme((chosen) => ((chosen ?? ofSystem()) === 'dark' ? 'light' : 'dark'));
}
