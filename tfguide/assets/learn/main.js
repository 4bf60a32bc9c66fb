// Under `tfguide learn`, makes the page's cells and exercises editable. A published site has none of this.
import { initCells } from "./cells.js";
import { initExercises } from "./exercises.js";

// The server has set a cookie, so the token need not stay in a URL that the reader may share.
const url = new URL(location.href);
url.searchParams.delete("token");
history.replaceState(history.state, "", url);

initCells(initExercises);

const instructions = document.querySelector("article:has([data-cell]) .tfg-toolbar > span");
if (instructions) instructions.textContent = "Edit any cell, and press Shift+Enter. Your results are highlighted in the text.";

for (const message of document.querySelectorAll('[data-values^="unrecorded-"] > .lab-loading'))
  message.textContent = "Running the lesson once, for this lab's data. That may take a minute…";
