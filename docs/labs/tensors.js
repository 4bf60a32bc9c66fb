// Choose two shapes and an operation; see the cells line up, or why they cannot.

import {
  Lab,
  box,
  buttonGrid,
  choice,
  html,
  main,
  numberBetween,
  range,
  setText,
  statusLine,
  withMinus,
} from "../assets/tfguide/kit.js";
import { asGrid, clashes, combine, stretchedIndex } from "./maths/tensor.js";

/** @import { Mount, Verdict } from "../assets/tfguide/kit.js" */
/** @import { Operator, Result, Tensor } from "./maths/tensor.js" */

const SHAPES = [[], [2], [3], [1, 2], [1, 3], [2, 1], [3, 1], [2, 2], [2, 3], [3, 2]];
const OPERATIONS = { add: "a + b", subtract: "a - b", multiply: "a * b", matmul: "a @ b" };
/** @type {Record<keyof typeof OPERATIONS, Operator>} */
const OPERATORS = { add: "+", subtract: "-", multiply: "*", matmul: "@" };
/** Stands for the last cell of a result, whatever its shape. */
const LAST = Infinity;
const SIGNS = { "+": "+", "-": "−", "*": "×", "@": "×" };

/** @type {(shape: number[]) => string} as Python prints it */
const written = (shape) => `(${shape.join(", ")}${shape.length === 1 ? "," : ""})`;

/** @type {(shape: number[]) => string} as the address holds it: scalar, vector3 or 2x3 */
const keyOf = (shape) => ["scalar", `vector${shape}`, shape.join("x")][shape.length];

/** @type {Mount} */
export default function mount(root, { data, signal }) {
  /** @type {Tensor[]} */
  const fromLesson = [
    { shape: [data.vector.length], values: data.vector },
    { shape: [data.matrix.length, data.matrix[0].length], values: data.matrix.flat() },
  ];
  const tensors = Object.fromEntries(
    [...SHAPES.map(counting), ...fromLesson].map((tensor) => [keyOf(tensor.shape), tensor]),
  );
  const options = Object.fromEntries(
    Object.entries(tensors).map(([key, { shape }]) => [key, written(shape)]),
  );

  const lab = new Lab(root, signal);
  const matrixShape = fromLesson[1].shape;
  const left = choice(lab, {
    key: "a",
    label: "Shape of a",
    initial: keyOf(matrixShape),
    options,
  });
  const right = choice(lab, {
    key: "b",
    label: "Shape of b",
    initial: keyOf(matrixShape.slice(1)),
    options,
  });
  const operation = choice(lab, {
    key: "op",
    label: "Operation",
    initial: "add",
    options: OPERATIONS,
  });
  const traced = lab.setting("cell", LAST, numberBetween(0, 8, true));
  const equation = box("lab-equation");
  const working = box("lab-working");
  const status = statusLine();
  let traceChosen = () => {};

  function draw() {
    const [a, b, operator] = [
      tensors[left.value],
      tensors[right.value],
      OPERATORS[operation.value],
    ];
    const result = combine(a, operator, b);
    const stretchTo = operator === "@" ? undefined : result?.shape;
    const operands = [operand("a", a, stretchTo), operand("b", b, stretchTo)];
    const answer = buttonGrid("lab-cells green", "The result");
    equation.replaceChildren(
      operands[0].element,
      box("lab-sign", operator),
      operands[1].element,
      box("lab-sign", "="),
      result ? captioned("result", result.shape, answer.element) : box("lab-refusal", "Error"),
    );
    status.say(verdict(a.shape, operator, b.shape, result));
    traceChosen = () => {};
    if (!result) return setText(working, "No result, so there is nothing to trace.");

    const sums = result.sources.map((pairs, index) => {
      const terms = pairs.map(([i, j]) => `${a.values[i]} ${SIGNS[operator]} ${b.values[j]}`);
      return `${terms.join(" + ")} = ${withMinus(result.values[index])}`;
    });
    const cells = result.values.map((value, index) => {
      const cell = html("button", { type: "button", "aria-label": sums[index] }, withMinus(value));
      for (const type of ["focus", "click"]) cell.addEventListener(type, () => traced.set(index));
      cell.addEventListener("pointerenter", () => trace(index));
      cell.addEventListener("pointerleave", () => traceChosen());
      return cell;
    });
    const trace = (/** @type {number} */ index) => {
      light(cells, (i) => i === index);
      operands.forEach((each, side) =>
        each.light(
          result.sources[index].map((pair) => pair[side]),
          index,
        ),
      );
      setText(working, sums[index]);
    };
    answer.fill(cells, asGrid(result.shape)[1]);
    traceChosen = () => trace(Math.min(traced.value, cells.length - 1));
    traceChosen();
  }

  for (const setting of [left, right, operation]) setting.watch(draw);
  traced.watch(() => traceChosen());
  draw();
  lab.layOut(
    {
      name: "Lab: how shapes line up",
      task: "Pick two shapes, then point at a result to trace it.",
    },
    main(equation, working),
    status,
    box("lab-stack", left, operation, right),
  );
}

/** @type {(shape: number[]) => Tensor} a tensor that holds 1, 2, 3 and so on */
function counting(shape) {
  const [rows, columns] = asGrid(shape);
  return { shape, values: range(1, rows * columns) };
}

/** @type {(cells: HTMLElement[], isLit: (index: number) => boolean) => void} */
const light = (cells, isLit) => cells.forEach((cell, i) => cell.classList.toggle("lit", isLit(i)));

/** @type {(name: string, shape: number[], grid: HTMLElement) => HTMLElement} */
const captioned = (name, shape, grid) =>
  box("lab-tensor", grid, box("lab-caption", html("b", {}, name), written(shape)));

/**
 * A tensor's cells, with ghosts for the copies that stretch it to `shape`.
 * @param {"a" | "b"} name
 * @param {Tensor} tensor
 */
function operand(name, tensor, shape = tensor.shape) {
  const [rows, columns] = asGrid(shape);
  const [ownRows, ownColumns] = asGrid(tensor.shape);
  const places = range(0, rows * columns - 1).map((i) => {
    const [row, column] = [Math.floor(i / columns), i % columns];
    return {
      source: stretchedIndex(tensor.shape, row, column),
      own: row < ownRows && column < ownColumns,
    };
  });
  const cells = places.map(({ source, own }) =>
    box(own ? "own" : "ghost", `${tensor.values[source]}`),
  );
  const label = `${name} holds ${tensor.values.join(", ")}`;
  const look = `lab-cells ${name === "a" ? "blue" : "vermilion"}`;
  const grid = html("div", { class: look, role: "img", "aria-label": label }, ...cells);
  grid.style.setProperty("--columns", `${columns}`);
  return {
    element: captioned(name, tensor.shape, grid),
    /** @type {(sources: number[], result: number) => void} with the ghost in the result's place */
    light: (sources, result) =>
      light(cells, (i) => (places[i].own ? sources.includes(places[i].source) : i === result)),
  };
}

/** @type {(a: number[], operator: Operator, b: number[], result: Result | null) => Verdict} */
function verdict(a, operator, b, result) {
  const [clash] = clashes(a, operator, b);
  if (operator === "@") {
    if (result) {
      const sizes = `${written(a)} @ ${written(b)} gives ${written(result.shape)}`;
      return [
        "good",
        `The inner sizes match, so ${sizes}. Each result is a row of a times a column of b, added up.`,
      ];
    }
    if (Math.min(a.length, b.length) < 2) {
      return [
        "bad",
        "In TensorFlow @ needs two matrices, though NumPy also takes a vector. Make it a row, such as (1, 2), or a column, such as (2, 1).",
      ];
    }
    return [
      "bad",
      `The inner sizes differ: a row of a has length ${clash[0]} and a column of b has length ${clash[1]}, so they cannot pair up.`,
    ];
  }
  if (!result) {
    return [
      "bad",
      `Lined up from the right, ${written(a)} and ${written(b)} put ${clash[0]} against ${clash[1]}. Sizes must be equal, or one of them must be 1.`,
    ];
  }
  const size = result.values.length;
  const stretched = Object.entries({ a, b })
    .filter(([, shape]) => counting(shape).values.length < size)
    .map(([name]) => name);
  if (stretched.length === 0)
    return [
      "good",
      "The shapes line up as they are, so each cell of a meets the cell of b in the same place.",
    ];
  const who = stretched.length === 2 ? "both a and b are" : `${stretched[0]} is`;
  return [
    "good",
    `Broadcasting: ${who} stretched to ${written(result.shape)}. An axis that is missing or has size 1 is repeated, as the dashed cells show.`,
  ];
}
