// Runs one output's document in its sandboxed frame, and fits the frame to the content.
// It has no imports, so that the page of `tfguide run` can inline it.

const MIN_SCALE = 0.5;
const MAX_HEIGHT = 4000;
/** The time after its load event in which a frame is expected to have drawn. */
const SETTLE_MS = 400;
const FRAME_STYLE = `
  html { overflow-y: auto; color: #000; background: #fff; font: 14px/1.4 system-ui, sans-serif }
  body { display: flow-root; margin: 0 }
  img, video { max-width: 100% }
  iframe { background: #fff }`;

/** Runs inside the frame. A timer measures it, as browsers suspend observers in offscreen frames. */
function reportToParent() {
  let lastSize = "";
  function reportSize() {
    const root = document.documentElement;
    if (!document.body) return;
    const scrollbar = innerHeight - root.clientHeight;
    // Absolutely positioned content gives the document no height.
    const contentHeight =
      Math.max(root.getBoundingClientRect().height, document.body.scrollHeight) ||
      Math.max(0, ...[...document.body.children].map((child) => child.getBoundingClientRect().bottom + scrollY));
    const height = Math.ceil(contentHeight) + scrollbar;
    const size = { height, overflow: root.scrollWidth - root.clientWidth, width: innerWidth };
    if (lastSize !== (lastSize = JSON.stringify(size))) parent.postMessage(size, "*");
  }
  setInterval(reportSize, 200);
  new ResizeObserver(reportSize).observe(document.documentElement);
  addEventListener("securitypolicyviolation", (event) => parent.postMessage({ blockedUrl: event.blockedURI }, "*"));
  // After a network failure too, the prompt names the host and offers to load it.
  addEventListener(
    "error",
    ({ target }) => target instanceof HTMLScriptElement && parent.postMessage({ blockedUrl: target.src }, "*"),
    true,
  );
  // A fragment would resolve against the page's URL.
  addEventListener("click", (event) => {
    if (event.target instanceof Element && event.target.closest("a[href^='#']")) event.preventDefault();
  });
}

/** @param {string} markup @param {(name: string) => Promise<string> | string} loadLibrary */
async function insertLibraries(markup, loadLibrary) {
  const pieces = markup.split(/tfguide-library:([\w.-]+)/);
  return (await Promise.all(pieces.map((piece, index) => (index % 2 ? loadLibrary(piece) : piece)))).join("");
}

/**
 * Loads the frame in `element`. It may load only from this site until the reader clicks its prompt.
 * @param {HTMLElement} element
 * @param {() => Promise<string>} loadMarkup
 * @param {(name: string) => Promise<string> | string} loadLibrary returns a data URL
 * @param {AbortSignal} [signal]
 */
export async function mountFrame(element, loadMarkup, loadLibrary, signal) {
  const [prompt, viewport] = /** @type {HTMLElement[]} */ ([...element.children]);
  const iframe = /** @type {HTMLIFrameElement} */ (viewport.firstElementChild);
  const hostList = /** @type {HTMLElement} */ (prompt.firstElementChild);
  const blockedHosts = new Set();
  let [contentWidth, contentHeight, availableWidth] = [0, 0, 0];

  /** Content that is too wide is scaled down as a picture would be, and beyond that it scrolls. */
  function fitFrame() {
    if (!viewport.clientWidth) return; // in a hidden tab
    if (availableWidth !== viewport.clientWidth) contentWidth = availableWidth = viewport.clientWidth;
    const scale = availableWidth / contentWidth;
    Object.assign(iframe.style, { width: `${contentWidth}px`, scale });
    if (element.dataset.state === "waiting") return;
    iframe.style.height = `${contentHeight}px`;
    viewport.style.height = `${contentHeight * scale}px`;
  }

  /** @param {MessageEvent} event */
  function handleMessage({ source, data }) {
    if (source !== iframe.contentWindow) return;
    if (/^(http|ws)/.test(data?.blockedUrl) && URL.canParse(data.blockedUrl)) {
      hostList.textContent = [...blockedHosts.add(new URL(data.blockedUrl).host)].join(", ");
      prompt.hidden = false;
    } else if (Number.isFinite(data?.height + data?.width + data?.overflow)) {
      contentHeight = Math.min(data.height, MAX_HEIGHT);
      if (data.overflow > 0) contentWidth = Math.min(data.width + data.overflow, availableWidth / MIN_SCALE);
      fitFrame();
    }
  }

  /** @param {boolean} allowsOtherHosts */
  async function loadDocument(allowsOtherHosts) {
    prompt.hidden = true;
    element.dataset.state = "waiting";
    const markup = await loadMarkup()
      .then((source) => insertLibraries(source, loadLibrary))
      .catch((error) => {
        reportError(error);
        return "This output could not be loaded. Check your connection, and reload the page.";
      });
    const sources = `'unsafe-inline' 'unsafe-eval' data: blob: ${location.host && location.origin}`;
    const policy = `<meta http-equiv="Content-Security-Policy" content="default-src ${sources}">`;
    fitFrame();
    await new Promise((resolve) => {
      iframe.onload = resolve;
      iframe.srcdoc =
        `<!doctype html>${allowsOtherHosts ? "" : policy}<base target="_blank"><style>${FRAME_STYLE}</style>` +
        `<script>(${reportToParent})()<\/script><body>${markup}`;
    });
    await new Promise((resolve) => setTimeout(resolve, SETTLE_MS));
    element.dataset.state = "ready";
    fitFrame();
  }

  addEventListener("message", handleMessage, { signal });
  new ResizeObserver(() => requestAnimationFrame(fitFrame)).observe(viewport);
  prompt.querySelector("button")?.addEventListener("click", () => {
    element.tabIndex = -1;
    element.focus({ preventScroll: true }); // as the button disappears
    loadDocument(true);
  });
  if (prompt.hidden) await loadDocument(false);
}

/**
 * Replaces `element` with its template's content when the reader clicks its prompt.
 * @param {Element} element
 * @param {() => void} [onInsert]
 */
export function mountDeferred(element, onInsert) {
  const template = /** @type {HTMLTemplateElement} */ (element.lastElementChild);
  element.querySelector("button")?.addEventListener("click", () => {
    element.replaceChildren(template.content);
    onInsert?.();
  });
}
