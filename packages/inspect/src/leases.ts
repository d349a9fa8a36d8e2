import { dig, digString, type Kind } from '@leafward/model';

export const LEASE: Kind = { apiVersion: 'coordination.k8s.io/v1', kind: 'Lease' };

export const holderOf = (lease: unknown) => digString(lease, 'spec', 'holderIdentity');

export const durationMsOf = (lease: unknown) =>
  Number(dig(lease, 'spec', 'leaseDurationSeconds') ?? 0) * 1000;

/** By this machine's clock, which is good enough for an onlooker. */
export const isHeld = (lease: unknown): boolean =>
  holderOf(lease) !== undefined &&
  Date.parse(`${digString(lease, 'spec', 'renewTime')}`) + durationMsOf(lease) > Date.now();
