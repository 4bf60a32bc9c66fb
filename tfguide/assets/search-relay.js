// A proxy worker between the theme's search box and the theme's worker, whose URL is this script's
// query string. It rewrites queries and re-ranks results.
// Themes start it as a classic script, which can only import a module by calling `import()`.

// The themes' message types. Type 1, READY, is forwarded unchanged.
const [SETUP, QUERY, RESULT] = [0, 2, 3];
const themeWorker = new Worker(`../${location.search.slice(1)}`);
const plannerModule = import("./search-queries.js");

/** @type {any[]} messages received before the modules loaded */
const bufferedMessages = [];
onmessage = (event) => bufferedMessages.push(event.data);

plannerModule.then(({ createQueryPlanner }) => {
  // Material sends `docs` and string queries; Zensical sends `items` and queries with an `input` field.
  let planQuery = createQueryPlanner([]);
  /** @type {((pages: any) => unknown)[]} one for each query that Material has not answered yet */
  const pendingRankers = [];

  /** @param {{ type: number, data: any }} message */
  function forwardMessage({ type, data }) {
    if (type === QUERY && typeof data === "string") {
      const { text, rank } = planQuery(data);
      pendingRankers.push(rank);
      data = text;
    } else if (type === QUERY) data = { ...data, input: planQuery(data.input).text };
    themeWorker.postMessage({ type, data });
    // Afterwards, so that the two workers index the site in parallel.
    if (type === SETUP) planQuery = createQueryPlanner(data.docs ?? data.items);
  }

  themeWorker.onmessage = ({ data: message }) => {
    const rank = message.type === RESULT && pendingRankers.shift();
    if (rank) message.data.items = rank(message.data.items);
    postMessage(message);
  };
  onmessage = (event) => forwardMessage(event.data);
  bufferedMessages.forEach(forwardMessage);
});
