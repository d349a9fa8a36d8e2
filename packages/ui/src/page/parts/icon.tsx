const PATHS = {
  check: 'm3.5 8.5 3 3 6-7',
  close: 'm4 4 8 8m0-8-8 8',
  copy: 'M6 6h7.5v7.5H6zM10 6V2.5H2.5V10H6',
  fit: 'M2.5 6V2.5H6m4 0h3.5V6m0 4v3.5H10m-4 0H2.5V10',
  help: 'M5.7 6a2.3 2.3 0 1 1 3.4 2c-.7.5-1.1.9-1.1 1.7M8 12.3v.1',
  lock: 'M3.5 7.5h9v6h-9zm2 0V5a2.5 2.5 0 0 1 5 0v2.5',
  minus: 'M3.5 8h9',
  plus: 'M3.5 8h9M8 3.5v9',
  search: 'M11.5 7a4.5 4.5 0 1 1-9 0 4.5 4.5 0 0 1 9 0Zm-1.2 3.3 3.2 3.2',
  theme: 'M13.5 9.5A5.7 5.7 0 1 1 6.5 2.5a4.7 4.7 0 0 0 7 7Z',
};

export type IconName = keyof typeof PATHS;

export const Icon = ({ name }: Readonly<{ name: IconName }>) => (
  <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
    <path d={PATHS[name]} />
  </svg>
);

type ButtonProps = Readonly<{ icon: IconName; label: string; onClick(): void }>;

export const IconButton = ({ icon, label, onClick }: ButtonProps) => (
  <button type="button" class="icon-button" title={label} aria-label={label} onClick={onClick}>
    <Icon name={icon} />
  </button>
);
