// Habits that Streamlit's controls do not expect.
if (!window.semanticsShell) {
  window.semanticsShell = true;
  const commit = () => document.activeElement?.matches("input, textarea") && document.activeElement.blur();
  const on = (type, listener) => document.addEventListener(type, listener, true);

  // Typed text counts once its box is left. A tap on a button does not leave it on every phone,
  // and Esc closes a popover without leaving it.
  on("pointerdown", ({ target }) => target.closest?.("[data-testid=stButton]") && commit());
  on("keydown", ({ key, target }) => key === "Escape" && !target.matches("[role=combobox]") && commit());

  // A run can replace the Download button, or remove it while a job works, and the new button's menu
  // is closed. So it is opened again, unless the visitor has turned to something else.
  const MENU = ".st-key-download-result button";
  let open, wanted, pressed;
  const keepMenuOpen = () => {
    if (open?.isConnected === false) wanted ||= open.ariaExpanded === "true";
    open = document.querySelector(`${MENU}[aria-expanded=true]`);
    const button = document.querySelector(MENU);
    if (!wanted || !button) return;
    wanted = false;
    if (!open) button.click();
  };
  for (const type of ["keydown", "pointercancel"]) on(type, () => (wanted = pressed = false));
  addEventListener("popstate", () => (wanted = open = false));

  // The run that takes typed text can also come between a press and its release, which then make no click.
  on("pointerdown", ({ target, button, pointerType }) => {
    wanted = false;
    pressed = !button && target.closest?.(MENU) && document.activeElement?.matches("input, textarea");
    if (pressed) commit();
    else if (open && !button && pointerType === "mouse") target.closest?.("[role=menuitem]")?.click();
  });
  on("pointerup", () => (wanted ||= pressed) && keepMenuOpen());
  on("click", (event) => pressed && event.isTrusted && event.stopPropagation());

  // The same address in another spelling is no step in the history.
  const spelled = (address) => {
    const url = new URL(address, location);
    url.searchParams.sort();
    return url.href;
  };
  const push = history.pushState.bind(history);
  history.pushState = (state, title, url) => spelled(url) === spelled(location) || push(state, title, url);

  // A double click is one action.
  on("click", (event) => {
    if (event.detail > 1 && event.target.closest?.("[class*=st-key-action-]")) event.stopPropagation();
  });

  // An upload box is replaced once its files are taken. The server never hears of those that failed.
  const reportFailed = (node) => {
    const chips = [...(node.querySelectorAll?.("[data-testid=stFileUploader] [data-testid=stFileChip]") ?? [])];
    const failed = chips.filter((chip) => chip.ariaInvalid === "true");
    if (!failed.length || failed.length === chips.length) return;
    const causes = failed.slice(0, 10).map((chip) => `${chip.ariaLabel}. ${chip.lastChild.textContent}`);
    const count = `${failed.length} of ${chips.length} files did not arrive. The rest are used without them.`;
    alert([count, ...causes].join("\n"));
  };

  // A file that the server has just made is saved at once, and only once: see output.send.
  const sent = new Set();
  const saveFiles = () => {
    for (const button of document.querySelectorAll("[class*=st-key-send-] button")) {
      const [key] = button.closest("[class*=st-key-send-]").className.match(/st-key-send-\w+/);
      if (!sent.has(key)) button.click();
      sent.add(key);
    }
  };

  // In another site's frame, Chromium sends our cookie with a fetch but not with a download.
  if (window !== top) {
    HTMLAnchorElement.prototype.click = async function () {
      if (this.hasAttribute("download") && this.href.startsWith(location.origin)) {
        const file = await fetch(this.href).catch(() => null);
        if (!file?.ok) return alert("The file did not arrive. Click its button again.");
        const [, plain, coded] = file.headers.get("content-disposition").match(/filename(?:="(.*)"|\*=utf-8''(.*))/);
        this.download = plain ?? decodeURIComponent(coded);
        this.href = URL.createObjectURL(await file.blob());
        setTimeout(() => URL.revokeObjectURL(this.href), 60_000);
      }
      HTMLElement.prototype.click.call(this);
    };
  }

  const observer = new MutationObserver((all) => {
    all.forEach((one) => one.removedNodes.forEach(reportFailed));
    saveFiles();
    keepMenuOpen();
  });
  observer.observe(document.body, { childList: true, subtree: true });
}
