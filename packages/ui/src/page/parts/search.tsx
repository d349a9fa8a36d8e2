import { useRef } from 'preact/hooks';
import { useKeys } from '../hooks/use-keys.ts';
import { setParams } from '../hooks/use-route.ts';
import { Icon } from './icon.tsx';

/** Edits the param `q`. */
export function Search({ label, value = '' }: Readonly<{ label: string; value?: string }>) {
  const input = useRef<HTMLInputElement>(null);
  useKeys({ '/': () => input.current?.select() });
  return (
    <label class="search">
      <Icon name="search" />
      <input
        ref={input}
        type="search"
        aria-label={label}
        placeholder={label}
        spellcheck={false}
        value={value}
        onInput={({ currentTarget }) => setParams({ q: currentTarget.value })}
        onKeyDown={({ key, currentTarget }) => {
          if (key !== 'Escape') return;
          setParams({ q: undefined });
          currentTarget.blur();
        }}
      />
      <kbd>/</kbd>
    </label>
  );
}

type ChoiceProps = Readonly<{ param: string; label: string; value?: string; options: readonly string[] }>;

/** Edits one param. `label` stands for no choice. */
export const Choice = ({ param, label, value = '', options }: ChoiceProps) => (
  <select
    aria-label={label}
    value={value}
    onChange={({ currentTarget }) => setParams({ [param]: currentTarget.value })}
  >
    <option value="">{label}</option>
    {[...new Set([...options, value])].filter(Boolean).map((option) => (
      <option key={option}>{option}</option>
    ))}
  </select>
);
