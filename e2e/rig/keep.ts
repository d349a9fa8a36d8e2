import { resolve } from 'node:path';
import { startPlane } from './plane.ts';

const plane = await startPlane(resolve(process.env.LEAFWARD_E2E_DIR || '.leafward/e2e'));
console.log(`Run tests with LEAFWARD_E2E_DIR=${plane.state.dir}, look with KUBECONFIG=${plane.kubeconfig}`);
for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => plane.close());
