// Runs the file `bundle`, and keeps in the file `cache` the code that V8 has compiled by the end. Node's own
// useCodeCache holds only the top level, which leaves every module and function to be compiled at each start.
const { readFileSync, writeFileSync } = require('node:fs');
const { Script } = require('node:vm');

const script = new Script(readFileSync('bundle', 'latin1'), { filename: 'untild' });
process.on('exit', () => writeFileSync('cache', script.createCachedData()));
script.runInThisContext()(require, __dirname);
