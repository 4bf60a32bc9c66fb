// Runs before anything else in a page, and notes what a console would show in red.
window.faults = [];

// A resource's error does not bubble, so it is caught on the way down.
addEventListener(
  "error",
  ({ target, message, filename, lineno }) =>
    faults.push(
      target === window
        ? `uncaught: ${message} (${filename}:${lineno})`
        : `failed to load: ${target.src || target.href}`,
    ),
  true,
);
addEventListener("unhandledrejection", ({ reason }) => faults.push(`rejected: ${reason}`));

console.error = new Proxy(console.error, {
  apply(log, self, parts) {
    faults.push(`console.error: ${parts.join(" ")}`);
    log.apply(self, parts);
  },
});
