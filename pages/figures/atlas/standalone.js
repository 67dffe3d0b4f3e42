// The atlas as a file of its own. Its view is kept after the # of its address.

const [map, scene] = JSON.parse(document.querySelector("[type='application/json']").textContent);
const linked = new URLSearchParams(location.hash.slice(1));
const keep = () =>
  location.protocol === "about:" || history.replaceState(null, "", `#${new URLSearchParams(atlas.view)}`);
const atlas = new Atlas(document.querySelector(".atlas"), map, { changed: keep, moved: keep });
const view = linked.size ? Object.fromEntries(linked) : scene.view;
atlas.show({ ...scene, view, card: view.find === scene.view.find ? scene.card : null }, view.at);
matchMedia("(prefers-color-scheme: dark)").onchange = () => atlas.restyle();
