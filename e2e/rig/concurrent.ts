import { vi } from 'vitest';

// Vitest reads this setting only at the root, where it would reach the unit tests too.
vi.setConfig({ sequence: { hooks: 'stack', ...{ concurrent: true } } });
