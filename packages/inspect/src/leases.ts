import { dig, digString, type Kind, sha256 } from '@leafward/model';

export const LEASE: Kind = { apiVersion: 'coordination.k8s.io/v1', kind: 'Lease' };

/** A shard's name is a label value, which allows more than an object's name does. */
export const leaseNameOf = (shard?: string): string =>
  shard === undefined
    ? 'leafward'
    : `leafward-${/^[a-z0-9-]+$/.test(shard) ? shard : sha256(shard).slice(0, 16)}`;

export const holderOf = (lease: unknown) => digString(lease, 'spec', 'holderIdentity');

export const durationMsOf = (lease: unknown) =>
  Number(dig(lease, 'spec', 'leaseDurationSeconds') ?? 0) * 1000;

/** By this machine's clock, which is good enough for an onlooker. */
export const isHeld = (lease: unknown): boolean =>
  holderOf(lease) !== undefined &&
  Date.parse(`${digString(lease, 'spec', 'renewTime')}`) + durationMsOf(lease) > Date.now();
