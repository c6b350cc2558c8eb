// The perceptron of mlp.py, in TensorFlow.js on its WebAssembly back end.
import * as tf from "@tensorflow/tfjs";
import "@tensorflow/tfjs-backend-wasm";
import { flags, inputs, readAll, timed } from "./common.js";

await tf.setBackend("wasm");

function features(pairs) {
  const { length } = pairs[0].head;
  const values = new Float32Array(2 * length * pairs.length);
  pairs.forEach(({ head, tail }, i) => {
    values.set(head, 2 * i * length);
    values.set(tail, (2 * i + 1) * length);
  });
  return tf.tensor2d(values, [pairs.length, 2 * length]);
}

await timed(async () => {
  const [train, test] = await readAll(inputs[0], flags.test);
  const relations = [...new Set(train.map(({ relation }) => relation))];
  const labels = train.map(({ relation }) => relations.indexOf(relation));
  const rows = features(train);
  const model = tf.sequential({ layers: [tf.layers.inputLayer({ inputShape: [rows.shape[1]] })] });
  for (const units of [300, 100, 300, 100]) {
    model.add(tf.layers.dense({ units, activation: "relu" }));
    model.add(tf.layers.dropout({ rate: 0.2 }));
  }
  model.add(tf.layers.dense({ units: relations.length, activation: "softmax" }));
  model.compile({ optimizer: tf.train.adam(0.001), loss: "categoricalCrossentropy" });
  const targets = tf.oneHot(tf.tensor1d(labels, "int32"), relations.length).toFloat();
  await model.fit(rows, targets, { epochs: 10, batchSize: 128, verbose: 0 });
  const predicted = await model.predict(features(test)).argMax(1).data();
  const right = test.filter(({ relation }, i) => relations[predicted[i]] === relation).length;
  return { scores: { accuracy: right / test.length } };
});
