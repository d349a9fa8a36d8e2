#!/usr/bin/env node
import module from 'node:module';

// Node.js has had it since 22.1. It serves only what is imported afterwards.
module.enableCompileCache?.();
const { main } = await import('../dist/main.js');
await main(process.argv);
