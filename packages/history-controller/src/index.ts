export { startHistoryController } from './controller.ts';
export { startCorrections } from './corrections.ts';
export { HISTORY_READER } from './rights.ts';
