// Choose a photo of a digit, and see each step that prepares it for the network.

import {
  Lab,
  box,
  button,
  choice,
  html,
  panel,
  setText,
  statusLine,
  toggle,
} from "../assets/tfguide/kit.js";
import { SIDE } from "./maths/digit.js";
import { preparePhoto } from "./maths/photo.js";
import { digitReader } from "./network/convolution.js";
import { fileOf, openPhoto } from "./ui/photo-file.js";
import { contextOf, paint } from "./ui/pixels.js";
import { readingOf } from "./ui/probability.js";

/** @import { Mount, Verdict } from "../assets/tfguide/kit.js" */
/** @import { Grey } from "./maths/filters.js" */
/** @import { Flaw } from "./maths/marks.js" */

const SAMPLES = { shadow: "Shadow", thin: "Thin pen", small: "Small", pencil: "Pencil" };

/** @type {Record<Flaw, string>} */
const FLAWS = {
  cluttered: "There is too much ink for one digit, so the network was not asked. Try plainer paper, even light, or a closer photo.",
  cropped: "The main mark runs off the photo, so the network was not asked. If it is your digit, leave a margin round it.",
  wide: "The main mark is too wide for one digit, so the network was not asked. Step 4 shows that mark.",
  solid: "The main mark is a patch, not a stroke, so the network was not asked. Step 4 shows that mark.",
};

/**
 * The reader's own photo. It is no setting, because settings go into the address. It is kept out
 * here so that it outlasts a visit to another page, after which the lab is mounted afresh.
 * @type {ImageData | "opening" | "unreadable" | undefined}
 */
let own;

/** @type {(...given: Parameters<Mount>) => Promise<void>} */
export default async function mount(root, { data, signal }) {
  const reader = digitReader(data.weights);
  /** @type {Record<string, ImageData>} */
  const samples = {};
  for (const name in SAMPLES) samples[name] = await openPhoto(fileOf(data.samples[name].jpeg));
  if (signal.aborted) return;

  const lab = new Lab(root, signal);
  const sample = choice(lab, {
    key: "sample",
    label: "Or try a picture made from a test digit",
    initial: "shadow",
    options: SAMPLES,
  });
  const light = toggle(lab, { key: "light", label: "Even out the light", initial: true });
  const thicken = toggle(lab, { key: "thicken", label: "Thicken thin strokes", initial: true });
  const fit = toggle(lab, { key: "fit", label: "Fit and centre", initial: true });
  const status = statusLine();

  const canvas = (/** @type {string} */ label) =>
    html("canvas", { class: "lab-pixels", role: "img", "aria-label": label });
  const views = {
    photo: canvas("The photo"),
    paper: canvas("How bright the paper is taken to be"),
    ink: canvas("What is darker than the paper, in white on black"),
    digit: canvas("The mark that is taken for the digit"),
    input: canvas("The 28 by 28 picture that the network is given"),
  };
  const answer = html("div", { class: "lab-answer", "aria-hidden": true });

  const picker = html("input", { type: "file", accept: "image/*", hidden: "" });
  const radios = [...sample.element.querySelectorAll("input")];
  let choices = 0; // so that a slow file cannot replace something chosen after it

  /** @param {typeof own} photo */
  function use(photo) {
    own = photo;
    for (const radio of radios) radio.checked = !own && radio.value === sample.value;
    wake();
    return ++choices;
  }

  /** @param {File | undefined} file */
  async function open(file) {
    if (!file) return;
    const mine = use("opening");
    const photo = await openPhoto(file).catch(() => /** @type {const} */ ("unreadable"));
    if (mine === choices) use(photo);
  }

  picker.addEventListener("change", () => {
    open(picker.files?.[0]);
    picker.value = ""; // or choosing the same file again would do nothing
  });
  root.addEventListener("dragover", (event) => event.preventDefault());
  root.addEventListener("drop", (event) => {
    event.preventDefault();
    open(event.dataTransfer?.files[0]);
  });
  sample.element.addEventListener("change", () => use(undefined));
  lab.onRestore(() => use(undefined));

  const wake = lab.draw(() => {
    const chosen = own ?? samples[sample.value];
    const photo = typeof chosen === "string" ? undefined : chosen;
    const steps =
      photo && preparePhoto(photo, { light: light.value, thicken: thicken.value, fit: fit.value });

    Object.assign(views.photo, { width: photo?.width ?? 1, height: photo?.height ?? 1 });
    if (photo) contextOf(views.photo).putImageData(photo, 0, 0);
    show(views.paper, steps?.paper);
    show(views.ink, steps?.ink);
    show(views.digit, steps?.digit);
    show(views.input, steps?.input && { width: SIDE, height: SIDE, values: steps.input });

    if (!steps?.input) {
      setText(answer, "?");
      status.say(steps?.flaw ? ["bad", FLAWS[steps.flaw]] : nothingToRead(chosen));
      return;
    }
    const read = readingOf([...reader.predict(steps.input)]);
    setText(answer, `${read.best}`);
    const [tone, sentence] = verdict(read, own ? undefined : data.samples[sample.value].label);
    const inverted = steps.isChalk ? " The writing is light, so step 2 starts from the negative." : "";
    status.say([tone, sentence + (steps.isAlone ? inverted : " Other marks were left out.")]);
  });
  use(own === "opening" ? undefined : own);

  const choose = button("Choose or take a photo", () => picker.click(), "lab-button lab-primary");
  lab.layOut(
    {
      name: "Lab: the network reads your photo",
      task: "Photograph one digit, with a clear margin all round.",
    },
    box("lab-source", box("lab-own", choose, picker, "It stays in your browser."), sample),
    box(
      "lab-steps",
      panel("1. Photo", views.photo),
      panel("2. Paper", views.paper),
      panel("3. Ink", views.ink),
      panel("4. Digit", views.digit),
      panel("5. Input", views.input),
      panel("6. It reads", answer),
    ),
    box("lab-switches", light, thicken, fit),
    status,
  );
}

/** @type {(canvas: HTMLCanvasElement, picture: Grey | undefined) => void} */
function show(canvas, picture) {
  Object.assign(canvas, { width: picture?.width ?? 1, height: picture?.height ?? 1 });
  if (picture) paint(canvas, picture.values);
}

/** @type {(photo: ImageData | string) => Verdict} */
function nothingToRead(photo) {
  if (photo === "opening") return ["plain", "Opening your photo…"];
  if (photo === "unreadable")
    return ["bad", "Your browser cannot open that file as a picture. Try a JPEG or a PNG."];
  return [
    "bad",
    "No writing was found, so the network was not asked. Try a darker pen, more light, or a closer photo.",
  ];
}

/** @type {(read: ReturnType<typeof readingOf>, label: number | undefined) => Verdict} */
function verdict({ best, reading }, label) {
  if (label === undefined)
    return ["plain", `${reading} If that is wrong, look for the first step that went astray.`];
  if (label === best) return ["good", `${reading} That is right: the label is ${label}.`];
  return ["bad", `${reading} That is wrong: the label is ${label}.`];
}
