#!/usr/bin/env node
await import(process.argv[2] === 'render' ? '../dist/render/main.js' : '../dist/main.js');
