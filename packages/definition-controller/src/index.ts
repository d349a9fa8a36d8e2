export { CLUSTER_ROLE, COMPANION_LABEL, companionRefsOf, xrdNameOf } from './companions.ts';
export { claimCrdOf, compositeCrdOf } from './crds.ts';
export { startRevisionController } from './revision-controller.ts';
export { startXrdController } from './xrd-controller.ts';
export { xrdProblems } from './xrd-problems.ts';
export { STANDBY_REASON } from './xrd-status.ts';
