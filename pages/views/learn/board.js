// Shows frames of HTML that Python drew, and plays them without asking the server again.

// Change `old` to match `next` in place, so that CSS can ease from one to the other.
function morph(old, next) {
  [...next.childNodes].forEach((node, i) => {
    const twin = old.childNodes[i];
    if (!twin) return old.append(node);
    if (twin.isEqualNode(node)) return;
    if (twin.nodeName !== node.nodeName || !node.attributes) return twin.replaceWith(node);
    for (const name of twin.getAttributeNames()) if (!node.hasAttribute(name)) twin.removeAttribute(name);
    for (const { name, value } of node.attributes) twin.setAttribute(name, value);
    morph(twin, node);
  });
}

function prune(old, next) {
  while (old.childNodes.length > next.childNodes.length) old.lastChild.remove();
  old.childNodes.forEach((node, i) => prune(node, next.childNodes[i]));
}

// Shrink a row a little if that keeps it on one line. If it must wrap, its tables name their rows.
// Then shrink any table that is too wide, and say so if it still is.
function fit(stage) {
  for (const row of stage.querySelectorAll(".row")) {
    row.classList.remove("wrapped");
    const zoom = (stage.clientWidth > 600 ? [1, 0.9, 0.8] : [1]).find((zoom) => {
      row.style.zoom = zoom;
      return row.lastChild.getBoundingClientRect().top < row.firstChild.getBoundingClientRect().bottom;
    });
    row.style.zoom = zoom ?? 1;
    row.classList.toggle("wrapped", !zoom);
  }
  for (const panel of stage.querySelectorAll(".panel, .scroll")) {
    panel.classList.remove("more");
    panel.style.removeProperty("--fit");
    const room = panel.clientWidth / panel.scrollWidth;
    if (room < 1) panel.style.setProperty("--fit", Math.max(0.97 * room, 0.7));
    panel.classList.toggle("more", panel.scrollWidth > panel.clientWidth + 2);
  }
}

export default function ({ data, parentElement, setTriggerValue }) {
  const $ = (selector) => parentElement.querySelector(selector);
  const stage = $(".stage"), slider = $("input"), last = data.frames.length - 1;
  const kept = (stage.kept ??= {}); // outlasts a rerun

  function show(frame) {
    kept.frame = slider.value = Math.max(0, Math.min(frame, last));
    const next = document.createElement("template");
    next.innerHTML = data.frames[kept.frame];
    prune(stage, next.content);
    morph(stage, next.content);
    fit(stage);
    $("output").value = `${kept.frame + 1} / ${last + 1}`;
  }
  function pause() {
    clearInterval(kept.timer);
    kept.timer = null;
    $(".play").textContent = "Play";
  }
  function play() {
    show(kept.frame === last ? 0 : kept.frame + 1);
    $(".play").textContent = "Pause";
    kept.timer = setInterval(() => {
      show(kept.frame + 1);
      if (kept.frame === last || !stage.isConnected) pause();
    }, data.milliseconds);
  }
  function go(frame) {
    pause();
    show(frame);
  }

  $(".controls").hidden = last === 0;
  stage.setAttribute("aria-label", data.alt);
  stage.style.setProperty("--ease", `${Math.min(data.milliseconds, 300)}ms`);
  slider.max = last;
  slider.oninput = () => go(Number(slider.value));
  $(".play").onclick = () => (kept.timer ? pause() : play());
  $(".step").onclick = () => go(kept.frame === last ? 0 : kept.frame + 1);
  $(".back").onclick = () => go(kept.frame - 1);
  $(".reset").onclick = () => go(0);
  stage.onclick = (event) => {
    const cell = event.target.closest("[data-pick]");
    if (cell) setTriggerValue("pick", cell.dataset.pick);
  };

  if (!kept.watcher) {
    kept.watcher = new ResizeObserver(() => requestAnimationFrame(() => fit(stage)));
    kept.watcher.observe(stage);
  }
  if (kept.digest !== data.digest) go(data.start);
  kept.digest = data.digest;
}
