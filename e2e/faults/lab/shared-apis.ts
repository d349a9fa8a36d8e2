import { rename, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Mutex } from 'async-mutex';
import { crd } from '../../rig/builders.ts';

const BETAS = ['v1beta1', 'v1beta2'];

/** The edits that reach every run at once: of the provider's kind Store, and of the XRD of App. */
export class SharedApis {
  readonly #turns = new Mutex();
  #beta = 0;

  constructor(
    private readonly rig,
    private readonly cloud,
    readonly dir,
  ) {}

  /** Holds the API version in which the walks' function composes a Store. */
  get versionFile() {
    return join(this.dir, 'store-version');
  }

  async install() {
    const kind = await this.rig.crd({ apiVersion: this.cloud.apiVersion, kind: 'Store' });
    await this.cloud.serve(kind);
    await this.retireVersion();
  }

  /** Stops serving the version that inventories name, and serves another. The provider itself stays on v1. */
  retireVersion() {
    return this.#turns.runExclusive(async () => {
      const next = BETAS[this.#beta++ % BETAS.length];
      const { spec, ...rest } = crd({ apiVersion: this.cloud.apiVersion, kind: 'Store' });
      const [v1] = spec.versions;
      const betas = BETAS.map((name) => ({ ...v1, name, served: name === next, storage: false }));
      await this.rig.apply({ ...rest, spec: { ...spec, versions: [v1, ...betas] } });
      await writeFile(`${this.versionFile}.new`, `${spec.group}/${next}`);
      await rename(`${this.versionFile}.new`, this.versionFile);
    });
  }

  /** For a while, the XRD has a second version and gives `spec.frozen` the default true. Then both are taken back. */
  withMistakenXrd(meanwhile) {
    return this.#turns.runExclusive(async () => {
      const properties = { frozen: { type: 'boolean', default: true } };
      const open = { type: 'object', 'x-kubernetes-preserve-unknown-fields': true };
      const schema = { type: 'object', properties: { spec: { ...open, properties }, status: open } };
      const xrd = this.rig.xrd({ schema });
      const [v1] = xrd.spec.versions;
      const versions = [v1, { ...v1, name: 'v1beta1', referenceable: false }];
      await this.rig.apply({ ...xrd, spec: { ...xrd.spec, versions } });
      try {
        await meanwhile();
      } finally {
        await this.rig.apply(this.rig.xrd());
      }
    });
  }
}
