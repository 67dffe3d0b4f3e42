// Mouse, touch and keyboard.

const KEYS =
  "Arrow keys move, plus and minus zoom, 0 shows all, Enter picks what is in the middle, S selects all in view, slash searches, Escape clears.";

function listen(atlas) {
  const { canvas, camera, root } = atlas;
  const fingers = new Map();
  const lassoButton = root.querySelector("[data-do=lasso]");
  const where = (event) => {
    const box = canvas.getBoundingClientRect();
    return [event.clientX - box.left, event.clientY - box.top];
  };
  const lassoing = (on) => {
    lassoButton.ariaPressed = on;
    canvas.style.cursor = on ? "crosshair" : "";
  };
  let traveled = 0;
  let outline = null;
  let dwell;
  lassoing(false);

  canvas.onpointerdown = (event) => {
    if (event.button) return;
    canvas.setPointerCapture(event.pointerId);
    fingers.set(event.pointerId, where(event));
    clearTimeout(dwell);
    camera.motion = null;
    traveled = fingers.size > 1 ? Infinity : 0;
    const drawing = fingers.size === 1 && (event.shiftKey || lassoButton.ariaPressed === "true");
    outline = drawing ? [camera.toMap(...where(event))] : null;
  };

  canvas.onpointermove = (event) => {
    const [x, y] = where(event);
    const last = fingers.get(event.pointerId);
    if (!last) {
      if (lassoButton.ariaPressed === "true") return;
      const hit = atlas.hit(x, y, 6);
      canvas.style.cursor = hit ? "pointer" : "";
      clearTimeout(dwell); // a pointer on its way elsewhere should not set the list flickering
      dwell = setTimeout(() => atlas.hover(hit?.point), 90);
      return;
    }
    const other = [...fingers].find(([id]) => id !== event.pointerId)?.[1];
    const [dx, dy] = [x - last[0], y - last[1]];
    fingers.set(event.pointerId, [x, y]);
    traveled += Math.hypot(dx, dy);
    if (outline) (atlas.lasso = outline).push(camera.toMap(x, y));
    else if (other) {
      const apart = ([px, py]) => Math.hypot(px - other[0], py - other[1]) || 1;
      camera.pan(dx / 2, dy / 2);
      camera.zoomBy(apart([x, y]) / apart(last), (x + other[0]) / 2, (y + other[1]) / 2);
    } else camera.pan(dx, dy);
    atlas.draw();
  };

  canvas.onpointerup = canvas.onpointercancel = (event) => {
    if (!fingers.delete(event.pointerId)) return;
    if (outline) {
      lassoing(false);
      atlas.select(outline);
    } else if (traveled < 6 && event.type === "pointerup")
      atlas.tap(...where(event), event.pointerType === "touch" ? 18 : 6);
  };

  canvas.onpointerleave = () => {
    clearTimeout(dwell);
    atlas.hover();
  };

  canvas.onwheel = (event) => {
    // Where more findings follow the map, the wheel scrolls the page until the map is clicked.
    const inLongPage = getComputedStyle(canvas).getPropertyValue("--tallest");
    if (inLongPage && !event.ctrlKey && !canvas.matches(":focus")) return;
    event.preventDefault();
    canvas.onpointerleave();
    const pixels = event.deltaY * (event.deltaMode ? 30 : 1); // a pinch on a trackpad comes with ctrlKey
    camera.easeZoom(Math.exp(-clamp(pixels * (event.ctrlKey ? 0.012 : 0.003), -0.6, 0.6)), ...where(event));
    atlas.draw();
  };

  const fileName = () => [atlas.scene.title, atlas.card?.title].join(" ");
  const actions = {
    closer: () => camera.easeZoom(1.8),
    farther: () => camera.easeZoom(1 / 1.8),
    home: () => camera.flyTo(0, 0, 1),
    lasso: () => lassoing(lassoButton.ariaPressed !== "true"),
    full: () => (document.fullscreenElement ? document.exitFullscreen() : root.requestFullscreen()),
    png: () => toPng(atlas).then((blob) => download(blob, fileName(), "png")),
    svg: () => download(toSvg(atlas), fileName(), "svg"),
  };
  root.querySelector("[data-do=full]").hidden = !document.fullscreenEnabled;
  for (const button of root.querySelectorAll("[data-do]")) {
    button.ariaLabel = button.title;
    button.onclick = () => {
      actions[button.dataset.do]();
      atlas.draw();
    };
  }

  canvas.onkeydown = (event) => {
    const { width, height } = camera;
    const step = event.shiftKey ? 160 : 40;
    const act = {
      ArrowLeft: () => camera.pan(step, 0),
      ArrowRight: () => camera.pan(-step, 0),
      ArrowUp: () => camera.pan(0, step),
      ArrowDown: () => camera.pan(0, -step),
      "+": actions.closer,
      "=": actions.closer,
      "-": actions.farther,
      0: actions.home,
      Enter: () => atlas.tap(width / 2, height / 2, Infinity),
      Escape: () => atlas.change({ find: "", lasso: "" }),
      s: () =>
        atlas.select(
          [
            [0, 0],
            [width, 0],
            [width, height],
            [0, height],
          ].map((corner) => camera.toMap(...corner)),
        ),
      "/": () => root.querySelector("input").focus(),
    }[event.key.length > 1 ? event.key : event.key.toLowerCase()];
    if (!act || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    act();
    atlas.draw();
  };
  // Letters typed here must not reach the page's own shortcuts.
  root.onkeydown = root.onkeyup = root.onkeypress = (event) => event.stopPropagation();
}
