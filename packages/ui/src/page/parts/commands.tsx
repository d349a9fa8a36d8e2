import type { Command } from '@leafward/inspect/spell';
import { useEffect, useState } from 'preact/hooks';
import { IconButton } from './icon.tsx';

const COPIED_MS = 1500;

function Copyable({ purpose, command }: Command) {
  const [isCopied, setCopied] = useState(false);
  useEffect(() => {
    const timer = isCopied ? setTimeout(() => setCopied(false), COPIED_MS) : undefined;
    return () => clearTimeout(timer);
  }, [isCopied]);
  const copy = () => navigator.clipboard.writeText(command).then(() => setCopied(true));
  return (
    <div class="command">
      <p>{purpose}</p>
      <div>
        <code>{command}</code>
        <IconButton icon={isCopied ? 'check' : 'copy'} label={isCopied ? 'Copied' : 'Copy'} onClick={copy} />
      </div>
    </div>
  );
}

/** The page changes nothing itself. It gives the commands that do. */
export const Commands = ({ commands }: Readonly<{ commands: readonly Command[] }>) => (
  <>
    {commands.map((command) => (
      <Copyable key={command.command} {...command} />
    ))}
  </>
);
