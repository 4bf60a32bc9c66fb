// Browsers block ES modules on file: URLs, so this classic script is inlined in the page.
if (location.protocol === "file:") {
  const mainScript = /** @type {HTMLScriptElement} */ (document.querySelector('script[src$="tfguide/main.js"]'));
  const sitePath = new URL("../..", mainScript.src).pathname;
  const directory = decodeURIComponent(sitePath).replace(/^\/(?=\w:)|\/$/g, "");
  const python = /^\w:/.test(directory) ? "py" : "python3";
  const url = `http://127.0.0.1:8000/${location.pathname.slice(sitePath.length)}`;

  const createNotice = (/** @type {string} */ subject) => {
    const notice = Object.assign(document.createElement("p"), { className: "tfg-unserved" });
    notice.append(
      `${subject} empty because the page was opened from disk, where browsers block its scripts. Run`,
      Object.assign(document.createElement("samp"), {
        textContent: `${python} -m http.server --bind 127.0.0.1 --directory "${directory}"`,
      }),
      "and ",
      Object.assign(document.createElement("a"), { href: url, textContent: "open this page from there" }),
      ". In the course's directory, ",
      Object.assign(document.createElement("code"), { textContent: "tfguide serve" }),
      " serves it too.",
    );
    return notice;
  };

  const elements = document.querySelectorAll(".tfg-plot, .tfg-frame, .tfg-deferred, .tfg-lab");
  for (const element of elements) {
    element.replaceChildren(createNotice(element.matches(".tfg-lab") ? "This lab is" : "This figure is"));
  }
  if (elements.length) document.querySelector(".md-content article")?.prepend(createNotice("Labs and figures are"));

  // Without a server, a directory's URL opens a listing of its files.
  for (const link of document.links) {
    if (link.protocol === "file:" && link.pathname.endsWith("/")) link.pathname += "index.html";
  }
}
