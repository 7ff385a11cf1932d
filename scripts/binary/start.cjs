// What the single executable runs first: it starts the bundle, with the code that warm-up.cjs has compiled.
const { getRawAsset } = require('node:sea');
const { Script } = require('node:vm');

const asset = (name) => Buffer.from(getRawAsset(name));
const script = new Script(asset('bundle').toString('latin1'), { filename: 'untild', cachedData: asset('cache') });
script.runInThisContext()(require, __dirname);
