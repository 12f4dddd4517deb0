// Records seeded random programs on the real tfjs, in the format of programs.json.
//   npm install @tensorflow/tfjs-core@1.0.2
//   node record_tfjs.js 80 > more_programs.json
const tf = require('@tensorflow/tfjs-core');
tf.setBackend('cpu');

let state = 1636;
const random = () => (state = (state * 48271) % 2147483647) / 2147483647;
const pick = (items) => items[Math.floor(random() * items.length)];
const number = () => Math.round(random() * 300 - 150) / 100;
const UNARY = ['neg', 'square', 'tanh', 'sin', 'cos', 'exp', 'sigmoid', 'logSigmoid', 'relu',
  'floor', 'clone', 'transpose', 'sum', 'mean', 'tile', 'tile', 'reshape', 'argMax', 'argMin'];
const BINARY = ['add', 'sub', 'mul', 'mul', 'greaterEqual'];

// Each step is chosen and run at once, so that the next one can be fitted to its shape.
function record(id) {
  const start = tf.memory(), names = {}, trace = [], reads = {}, steps = [];
  let made = 0, last = 'x', error = null;
  const note = (label) => {
    const now = tf.memory();
    trace.push([label, ...['numTensors', 'numDataBuffers', 'numBytes'].map((k) => now[k] - start[k])]);
  };
  const usable = () => Object.keys(names).filter((name) => !names[name].isDisposed);

  function oneOp(body) {
    const first = random() < 0.8 && !names[last].isDisposed ? last : pick(usable());
    const x = names[first];
    let op = random() < 0.3 ? pick(BINARY) : pick(UNARY), inputs = [first], args = [];
    if (x.dtype !== 'float32' && !['mul', 'add', 'sum', 'tile', 'clone'].includes(op)) op = 'mul';
    if (x.rank === 0 && ['tile', 'argMax', 'argMin'].includes(op)) op = 'neg';
    if (BINARY.includes(op)) {
      const fits = (t) => t.dtype === 'float32' &&
        (t.rank === 0 || `${t.shape}` === `${x.shape}` || `${t.shape}` === `${x.shape.slice(1)}`);
      inputs.push(pick(usable().filter((name) => fits(names[name]))));
      if (random() < 0.5) inputs.reverse();
    }
    if (op === 'tile') args = [x.shape.map(() => pick([1, 2]))];
    if (op === 'reshape') args = [pick([[-1], [1, -1], [-1, 1]])];
    if (op.startsWith('arg') || (['sum', 'mean'].includes(op) && x.rank && random() < 0.7)) {
      args = [Math.floor(random() * x.rank)];
    }
    const out = `t${++made}`;
    body.push({do: 'op', op, in: inputs, out, ...(args.length ? {args} : {})});
    names[out] = tf[op](...inputs.map((name) => names[name]), ...args);
    note(last = out);
  }

  function block(step, depth) {
    for (let n = 2 + Math.floor(random() * 3); n > 0; n--) {
      const roll = random(), other = pick(usable());
      if (roll < 0.15 && depth < 2) {
        const inner = {do: 'tidy', body: []};
        step.body.push(inner);
        tf.tidy(() => block(inner, depth + 1));
        note('tidy done');
      } else if (roll < 0.35 && other.startsWith('t') && other !== last) {
        const action = pick(['keep', 'dispose', 'dispose']);
        step.body.push({do: action, in: other});
        action === 'keep' ? tf.keep(names[other]) : names[other].dispose();
        note(`${action} ${other}`);
      }
      oneOp(step.body);
    }
    return names[step.returns = last];
  }

  const row = () => [number(), number(), number()];
  for (const [out, values] of [['x', pick([row(), [row(), row()]])], ['k', number()]]) {
    steps.push({do: 'tensor', out, values});
    names[out] = tf.tensor(values);
    note(out);
  }
  const step = {do: 'grad', wrt: 'x', body: [], out: 'g'};
  steps.push(step, {do: 'read', in: 'g'});
  try {
    const g = tf.grad(() => {
      const y = tf.tidy(() => block(step, 0));  // closes as the engine's own forward scope does
      note('forward done');
      return y;
    })(names.x);
    note('grad done');
    reads.g = Array.from(g.dataSync(), (v) => Number(v.toPrecision(6)));
  } catch (e) {
    error = `${e.name}: ${e.message}`;
  }
  return {id, steps, results: {'after/cpu': {trace, reads, error}}};
}

const method = `Seeded random programs, run on @tensorflow/tfjs-core ${tf.version_core} ` +
  'with the cpu backend by record_tfjs.js, reading tf.memory() after each step.';
const cases = Array.from({length: Number(process.argv[2])}, (_, i) => record(`wide_${i}`));
console.log(`{"method": ${JSON.stringify(method)},\n"cases": [\n` +
  `${cases.map((c) => JSON.stringify(c)).join(',\n')}\n]}`);
