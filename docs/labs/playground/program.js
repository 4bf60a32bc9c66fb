// The playground's plan as a complete Keras program, and the panel that shows it.

import { box, button, html, setText } from "../../assets/tfguide/kit.js";
import { FEATURES } from "./data.js";
import { PATIENCE, hasData } from "./training.js";

/** @import { Point } from "./data.js" */
/** @import { Plan } from "./training.js" */

const POINTS_IN_A_LINE = 3;
const COPIED_MS = 2000;

/** @type {(plan: Plan) => boolean} whether Keras adds a penalty to the loss that it reports */
const isPenalised = ({ penalty }) => penalty === "L1" || penalty === "L2";

/** @type {(number: number) => string} Keras refuses a learning rate that is an int. */
const asFloat = (number) => (Number.isInteger(number) ? number.toFixed(1) : String(number));

/** @param {Plan} plan */
function model(plan) {
  const { features, hidden, activation, dropout, penalty, strength } = plan;
  const regularizer = isPenalised(plan) ? ", kernel_regularizer=penalty" : "";
  /** @type {(units: number, activation: string) => string} */
  const dense = (units, activation) =>
    `layers.Dense(${units}, activation="${activation}"${regularizer})`;
  const layers = [
    `keras.Input(shape=(${features.length},))`,
    ...hidden.flatMap((units) => [
      dense(units, activation),
      ...(dropout ? [`layers.Dropout(${dropout})`] : []),
    ]),
    dense(1, "sigmoid"),
  ];
  const decay = penalty === "decay" ? `, weight_decay=${strength}` : "";
  return `import keras
import tensorflow as tf
from keras import layers

keras.utils.set_random_seed(${plan.seed})
${isPenalised(plan) ? `\npenalty = keras.regularizers.${penalty}(${strength})` : ""}
model = keras.Sequential([
${layers.map((layer) => `    ${layer},`).join("\n")}
])
model.compile(
    optimizer=keras.optimizers.${plan.optimizer}(${asFloat(plan.rate)}${decay}),
    loss="binary_crossentropy",
${
  isPenalised(plan)
    ? `    # The loss includes the penalty, and this metric does not.
    metrics=["accuracy", "binary_crossentropy"],`
    : `    metrics=["accuracy"],`
}
)
`;
}

/** @param {Point[]} points */
function rows(points) {
  const texts = points.map((point) => `[${point.join(", ")}],`);
  let lines = "";
  while (texts.length) lines += `    ${texts.splice(0, POINTS_IN_A_LINE).join(" ")}\n`;
  return lines;
}

/** @type {(plan: Plan, epochs: number) => string} */
function fit(plan, epochs) {
  const monitor = isPenalised(plan) ? '"val_binary_crossentropy", mode="min"' : '"val_loss"';
  const stop = `stop = keras.callbacks.EarlyStopping(
    monitor=${monitor},
    patience=${PATIENCE},
    restore_best_weights=True,
)
`;
  return `

def prepare(points):
    x1, x2, labels = tf.unstack(tf.constant(points, "float32"), axis=1)
    features = [${plan.features.map((name) => FEATURES[name].python).join(", ")}]
    return tf.stack(features, axis=1), tf.reshape(labels, [-1, 1])


x_train, y_train = prepare(training)
x_val, y_val = prepare(validation)
${plan.stopsEarly ? stop : ""}history = model.fit(
    x_train,
    y_train,
    batch_size=${plan.batchSize},
    epochs=${epochs},
    validation_data=(x_val, y_val),${plan.stopsEarly ? "\n    callbacks=[stop]," : ""}
    verbose=2,
)
print(model.evaluate(x_val, y_val, return_dict=True, verbose=0))
`;
}

/**
 * The program in five pieces, of which the second and fourth list points.
 * @type {(plan: Plan, epochs: number) => string[]}
 */
const program = (plan, epochs) => [
  `${model(plan)}\n# Each point is [x1, x2, label]. Blue is 0, and orange is 1.\ntraining = [  # ${plan.training.length} in all\n`,
  rows(plan.training),
  `]\nvalidation = [  # ${plan.validation.length} in all\n`,
  rows(plan.validation),
  `]\n${fit(plan, epochs)}`,
];

export function programPanel() {
  // The lists are cut short on screen and skipped by screen readers, but they are copied whole.
  const pieces = [false, true, false, true, false].map((isList) =>
    html("span", isList ? { class: "playground-listed", "aria-hidden": true } : {}),
  );
  const listing = html(
    "div",
    { class: "playground-program", tabindex: 0, role: "region", "aria-label": "Keras program" },
    ...pieces,
  );
  const label = html("span", { "aria-live": "polite" }, "Copy the code");

  async function copy() {
    try {
      await navigator.clipboard.writeText(listing.textContent ?? "");
      setText(label, "Code copied");
    } catch {
      getSelection()?.selectAllChildren(listing); // there is no clipboard without HTTPS
      setText(label, "Selected: now copy it");
    }
    setTimeout(() => setText(label, "Copy the code"), COPIED_MS);
  }

  /** @type {{ plan?: Plan, epochs?: number }} Playing calls `show` in every frame, with the same. */
  let shown = {};

  /** @type {(plan: Plan, epochs: number) => void} */
  function show(plan, epochs) {
    if (shown.plan === plan && shown.epochs === epochs) return;
    shown = { plan, epochs };
    const texts = hasData(plan) ? program(plan, epochs) : ["# Draw some more points first.\n"];
    pieces.forEach((piece, k) => setText(piece, texts[k] ?? ""));
  }

  const element = box(
    "lab-panel",
    box("lab-heading", box("lab-title", "The same in Keras"), button([label], copy)),
    listing,
    box(
      "lab-label",
      "A whole program, with every point. Keras draws its own random numbers, so its results differ as another random start’s would.",
    ),
  );
  return { element, show };
}
