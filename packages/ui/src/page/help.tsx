import { IconButton } from './parts/icon.tsx';

const KEYS = [
  ['f r h', 'Go to the fleet, the rollouts or the history'],
  ['/', 'Search'],
  ['j k ↓ ↑', 'Move through the list or the graph'],
  ['Enter', 'Open what is chosen'],
  ['Esc', 'Clear the choice, then the filters, or leave the graph'],
  ['w d', 'Show why it waits, or what a delete would do'],
  ['+ - 0', 'Zoom in, zoom out, or fit the graph'],
  ['t', 'Switch between light and dark'],
  ['?', 'Show this list'],
] as const;

export const Help = ({ onClose }: Readonly<{ onClose(): void }>) => (
  <>
    <header class="line">
      <h2>Keys</h2>
      <IconButton icon="close" label="Close" onClick={onClose} />
    </header>
    <dl>
      {KEYS.map(([keys, meaning]) => (
        <div key={keys}>
          <dt>
            {keys.split(' ').map((key) => (
              <kbd key={key}>{key}</kbd>
            ))}
          </dt>
          <dd>{meaning}</dd>
        </div>
      ))}
    </dl>
  </>
);
