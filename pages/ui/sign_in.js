// A tab that a student left open is cleared once someone else, or nobody, is signed in.
// It checks when it is looked at or used, and when the app opens in another tab.
if (!window.semanticsSignIn) {
  const [health, owner] = TAB;
  const check = async () => {
    const answer = await fetch(health, { cache: "no-store", redirect: "manual" }).catch(() => null);
    const signedOut = answer?.type === "opaqueredirect" || [401, 403].includes(answer?.status);
    const visitor = answer?.headers.get("x-semantics-visitor"); // none while the server is down
    if (signedOut || (visitor && visitor !== owner)) {
      document.body.style.display = "none";
      location.replace(health.replace("_stcore/health", "")); // the address may hold their words
    }
  };
  window.semanticsSignIn = Object.assign(new BroadcastChannel("semantics"), { onmessage: check });
  window.semanticsSignIn.postMessage("opened");
  for (const type of ["focus", "visibilitychange", "pageshow"]) addEventListener(type, check);
  let next = 0;
  const checkNowAndThen = () => {
    if (Date.now() < next) return;
    next = Date.now() + 10_000;
    check();
  };
  for (const type of ["pointermove", "pointerdown", "keydown"]) addEventListener(type, checkNowAndThen, true);
}
