import { ANNOTATION, annotationOf, filterEntries, type Labels, type Manifest } from '@leafward/model';

const TRACKING_ID = ANNOTATION.argocdTrackingId;
const INSTALLATION_ID = 'argocd.argoproj.io/installation-id';

/**
 * Argo CD never shows a cluster-scoped child of a namespaced parent. With its claim's tracking ID, a composite
 * is listed beside the claim, with all it owns. Argo would also delete it out of turn, which the options forbid.
 */
export function argoTreeAnnotations(xrd: Manifest, claim: Manifest): Labels {
  if (annotationOf(xrd, ANNOTATION.argocdTree) !== 'true' || !annotationOf(claim, TRACKING_ID)) return {};
  return {
    ...filterEntries(claim.metadata.annotations, (key) => key === TRACKING_ID || key === INSTALLATION_ID),
    'argocd.argoproj.io/sync-options': 'Delete=false,Prune=false',
    'argocd.argoproj.io/compare-options': 'IgnoreExtraneous',
  };
}
