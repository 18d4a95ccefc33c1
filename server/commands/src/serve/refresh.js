// Refreshes the page when a file of the app changes, or a migration runs.
(() => {
  const shown = document.currentScript.dataset.version;
  const check = async () => {
    try {
      const response = await fetch("/__wheels-lsp/version", { cache: "no-store" });
      if (response.ok && (await response.text()) !== shown) {
        location.reload();
        return;
      }
    } catch {
      // The server is away, and may come back.
    }
    setTimeout(check, 400);
  };
  setTimeout(check, 400);
})();
