// The atlas in a page. It is mounted twice: once with the map, which is large and seldom changes,
// so that Streamlit sends it only once, and once, unseen, with the scene.

const mounted = (window.atlases ??= {}); // by key: both halves, and the Atlas made of them

function join(both) {
  const { root, map, scene } = both;
  if (!root?.isConnected || map?.stamp !== scene?.stamp) return;
  const path = location.pathname;
  const linked = () => new URLSearchParams(location.search).get("at");
  const write = () => {
    both.moved = true;
    const url = new URL(location);
    url.searchParams.set("at", both.atlas.view.at);
    if (url.pathname === path && root.isConnected) history.replaceState(history.state, "", url);
  };
  const ask = (more) => {
    Object.assign(both, { turn: Date.now(), went: false });
    both.send({ ...both.atlas.view, ...more, turn: both.turn });
  };
  const fresh = both.atlas?.root !== root || both.digest !== map.digest;
  if (fresh) {
    both.atlas?.close();
    const lingered = (point) => both.scene.quotes && both.linger({ point });
    both.atlas = new Atlas(root, map, { changed: ask, moved: write, alone: () => ask({ alone: true }), lingered });
    root.picture = () => picture(both.atlas);
    Object.assign(both, { digest: map.digest, turn: 0, went: false });
  }
  root.classList.add("in-page");
  root.classList.toggle("large", scene.large);
  if (scene.turn < both.turn) return; // the answer to an earlier click
  both.atlas.show(scene, fresh || both.went ? linked() : undefined);
  if (!fresh && !both.went && linked()) write(); // the server may have put back an older zoom
  both.went = false;
}

// For capture.js, which adds the title.
async function picture(atlas) {
  for (let frames = 0; atlas.camera.motion && frames < 200; frames++) await new Promise(requestAnimationFrame);
  return toSvg(atlas, "").text();
}

// The map fills what is left of the window.
function fit(root) {
  let top = root.getBoundingClientRect().top;
  for (let node = root.getRootNode().host; node; node = node.parentElement) top += node.scrollTop;
  const height =
    root.clientWidth <= 600 ? innerHeight * 0.86 : Math.max(innerHeight - top - 14, innerHeight * 0.66, 380);
  if (!document.fullscreenElement) root.style.setProperty("--height", `${Math.round(height)}px`);
}

export default function ({ data, parentElement, setStateValue, setTriggerValue }) {
  if (ArrayBuffer.isView(data)) data = JSON.parse(new TextDecoder().decode(data));
  const both = (mounted[data.key] ??= {});
  const root = parentElement.querySelector(".atlas");
  const send = (asked) => setStateValue("asked", asked);
  const tell = () => setStateValue("moved", { at: both.atlas.here(), time: Date.now() });
  const linger = (where) => setTriggerValue("lingered", where);
  Object.assign(both, root ? { root, map: data } : { scene: data, send, tell, linger });
  if (both.root?.isConnected) fit(both.root);
  join(both);
  if (!root) return;
  both.events?.abort();
  const { signal } = (both.events = new AbortController());
  addEventListener("resize", () => fit(root), { signal });
  // The server hears of a pan or a zoom only when the visitor turns to the rest of the page.
  const leave = () => {
    if (both.moved) both.tell();
    both.moved = false;
  };
  const elsewhere = (event) => event.composedPath().includes(root) || event.target.closest("a") || leave();
  root.addEventListener("pointerleave", (event) => event.pointerType === "mouse" && leave(), { signal });
  for (const type of ["pointerdown", "keydown"]) document.addEventListener(type, elsewhere, { signal, capture: true });
  addEventListener(
    "popstate",
    () => {
      both.went = true;
      const at = both.atlas?.numbers(new URLSearchParams(location.search).get("at"));
      both.atlas?.camera.flyTo(...(at.length === 3 ? at : [0, 0, 1]));
      both.atlas?.draw();
    },
    { signal },
  );
  return () => {
    if (both.root !== root) return;
    both.events.abort();
    both.atlas?.close();
    both.root = both.atlas = both.map = null;
  };
}
