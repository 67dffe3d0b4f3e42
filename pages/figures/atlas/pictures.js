// The view on a canvas, and as files: PNG, SVG, and CSV of the selection.

function paint(context, image, atlas, marks, ratio) {
  paintDots(image, atlas, ratio);
  context.putImageData(image, 0, 0);
  context.setTransform(ratio, 0, 0, ratio, 0, 0);
  if (atlas.land) {
    const { box, opacity } = landPlace(atlas);
    Object.assign(context, { globalCompositeOperation: "destination-over", globalAlpha: opacity });
    context.drawImage(atlas.land, ...box);
    context.globalCompositeOperation = "source-over";
  }
  paintMarks(context, marks, atlas.theme);
}

function paintMarks(context, marks, theme) {
  Object.assign(context, { textBaseline: "middle", lineJoin: "round", lineCap: "round" });
  let font;
  for (const mark of marks) {
    context.globalAlpha = mark.opacity ?? 1;
    if (mark.fill) context.fillStyle = css(mark.fill);
    if (mark.path) {
      const path = new Path2D(mark.path);
      if (mark.fill) context.fill(path);
      if (mark.stroke) Object.assign(context, { strokeStyle: css(mark.stroke), lineWidth: mark.width }).stroke(path);
      continue;
    }
    if (font !== (font = fontOf(theme, mark.size, mark.weight))) {
      Object.assign(context, { font, strokeStyle: css(theme.paper), lineWidth: mark.weight ? 3.5 : 2.5 });
    }
    context.textAlign = mark.align ?? "center";
    context.strokeText(mark.text, Math.round(mark.x), Math.round(mark.y));
    context.fillText(mark.text, Math.round(mark.x), Math.round(mark.y));
  }
}

// The whole map in small, with a frame around the part that is in view.
function paintInset(context, { camera, land, theme }, [x, y, side]) {
  const square = (cx, cy, w, h) => `M${cx - w / 2},${cy - h / 2}h${w}v${h}h${-w}Z`;
  const unit = side / 2 / LAND_REACH;
  const [w, h] = [camera.width, camera.height].map((length) => Math.max(4, (length / camera.scale) * unit));
  paintMarks(
    context,
    [{ path: square(x, y, side, side), fill: theme.paper, stroke: mix(theme.paper, theme.ink, 0.17), width: 1 }],
    theme,
  );
  context.globalAlpha = 0.6;
  context.drawImage(land, x - side / 2, y - side / 2, side, side);
  paintMarks(
    context,
    [{ path: square(x + camera.x * unit, y - camera.y * unit, w, h), stroke: theme.ink, width: 1.5 }],
    theme,
  );
}

// The title, the sentence about the map and the legend, which a file needs above its picture.
function heading({ map, scene, theme, colors, shading, camera, labels }, title = scene.title) {
  const marks = [];
  const text = { fill: theme.ink, align: "start" };
  let x = 12;
  let y = 4;
  const flow = (pieces, size, weight) => {
    [x, y] = [12, y + size * 1.4];
    pieces.forEach(([piece, color]) => {
      const dot = color ? size : 0;
      const width = dot + textWidth(`${piece} `, fontOf(theme, size, weight));
      if (x > 12 && x + width > camera.width - 8) [x, y] = [12, y + size * 1.4];
      if (color) marks.push({ path: circle([x + 4, y], 4.5), fill: color });
      const last = marks.at(-1);
      if (!color && last?.y === y) last.text += ` ${piece}`;
      else marks.push({ ...text, text: piece, x: x + dot, y, size, weight });
      x += width + dot;
    });
  };
  if (title)
    flow(
      title.split(" ").map((word) => [word]),
      theme.size * 1.3,
      700,
    );
  if (scene.about)
    flow(
      scene.about.split(" ").map((word) => [word]),
      theme.size,
    );
  const named = map.regions && camera.zoom < REGION_ZOOM;
  if (map.groups && !shading && !named) {
    const seen = new Set();
    eachDot({ camera, map, labels }, (i) => seen.add(map.groups[i]));
    flow(
      map.groupNames
        .map((name, g) => [shorten(name), colors.groups[g]])
        .filter((_, g) => seen.has(g))
        .slice(0, LISTED),
      theme.size,
    );
  }
  return { marks, height: Math.ceil(y + theme.size) };
}

// The chunk that states a PNG's resolution, which goes after its 33 bytes of header.
const DPI_300 = Uint8Array.of(0, 0, 0, 9, 112, 72, 89, 115, 0, 0, 46, 35, 0, 0, 46, 35, 1, 120, 165, 63, 118);

async function toPng(atlas) {
  const { camera, theme } = atlas;
  const ratio = 3.125;
  const top = heading(atlas); // 300 dots for each inch of 96 pixels
  const [width, height, above] = [camera.width, camera.height, top.height].map((length) => Math.round(length * ratio));
  const view = new OffscreenCanvas(width, height);
  const file = new OffscreenCanvas(width, height + above);
  const context = file.getContext("2d");
  paint(view.getContext("2d"), new ImageData(width, height), atlas, marksOf(atlas), ratio);
  Object.assign(context, { fillStyle: css(theme.paper) }).fillRect(0, 0, file.width, file.height);
  context.drawImage(view, 0, above);
  context.scale(ratio, ratio);
  paintMarks(context, top.marks, theme);
  const png = await file.convertToBlob();
  return new Blob([png.slice(0, 33), DPI_300, png.slice(33)], { type: png.type });
}

function toSvg(atlas, title) {
  const {
    camera: { width, height },
    theme,
    colors,
  } = atlas;
  const top = heading(atlas, title);
  const add = (parent, name, attributes, text = "") => {
    const node = parent.appendChild(document.createElementNS("http://www.w3.org/2000/svg", name));
    for (const [key, value] of Object.entries(attributes)) if (value !== undefined) node.setAttribute(key, value);
    return Object.assign(node, { textContent: text.toWellFormed().replace(/[\0-\x1f\ufffe\uffff]/g, " ") }); // XML has no place for these
  };
  const draw = (parent, { path, text, x, y, fill, stroke, width, opacity, size, weight, align }) =>
    path
      ? add(parent, "path", {
          d: path,
          fill: fill ? css(fill) : "none",
          stroke: stroke && css(stroke),
          "stroke-width": width,
          opacity,
        })
      : add(
          parent,
          "text",
          {
            x: x.toFixed(1),
            y: (y + size * 0.3).toFixed(1),
            fill: css(fill),
            "font-size": size,
            "font-weight": weight,
            "text-anchor": align ?? "middle",
            stroke: css(theme.paper),
            "stroke-width": 3,
            "paint-order": "stroke",
          },
          text,
        );
  const rounded = { "stroke-linecap": "round", "stroke-linejoin": "round" };
  const file = add(new DocumentFragment(), "svg", {
    width,
    height: height + top.height,
    viewBox: `0 0 ${width} ${height + top.height}`,
    "font-family": theme.family,
    ...rounded,
  });
  add(file, "title", {}, atlas.scene.title);
  add(file, "rect", { width: "100%", height: "100%", fill: css(theme.paper) });
  top.marks.forEach((mark) => draw(file, mark));
  const view = add(file, "svg", { y: top.height, width, height });
  const dots = new Map();
  if (atlas.land) {
    const {
      box: [x, y, side],
      opacity,
    } = landPlace(atlas);
    add(view, "image", { x, y, width: side, height: side, opacity, href: atlas.land.toDataURL() });
  }
  eachDot(atlas, (i, x, y, opacity) => {
    const key = `${colors.of[i]} ${opacity}`;
    if (!dots.has(key))
      dots.set(key, { path: "", stroke: colors.palette[colors.of[i]], width: 2 * dotRadius(atlas), opacity });
    dots.get(key).path += `M${x.toFixed(1)},${y.toFixed(1)}h.01`;
  });
  [...dots.values(), ...marksOf(atlas)].forEach((mark) => draw(view, mark));
  return new Blob([new XMLSerializer().serializeToString(file)], { type: "image/svg+xml" });
}

// A spreadsheet would run a text that starts like a formula, so it gets an apostrophe first.
function toCsv({ map, selected }) {
  const columns = [
    [map.noun, (i) => map.labels[i]],
    map.notes && ["text", (i) => map.notes[i]],
    map.groups && [map.regions ? "region" : "group", (i) => map.groupNames[map.groups[i]] ?? ""],
    map.counts && ["frequency", (i) => map.counts[i]],
  ].filter(Boolean);
  const cell = (value) =>
    `"${String(value)
      .replace(/^(?=\s*[=+\-@])/, "'")
      .replaceAll('"', '""')}"`;
  const rows = [columns.map(([name]) => name), ...selected.points.map((i) => columns.map(([, read]) => read(i)))];
  return new Blob(["\ufeff", rows.map((row) => row.map(cell).join(",")).join("\r\n")], { type: "text/csv" });
}

function download(blob, title, ending) {
  const name = title
    .toLowerCase()
    .replace(/[^\p{L}\p{M}\p{N}]+/gu, "-")
    .replace(/^-|-$/g, "")
    .slice(0, 100);
  const link = Object.assign(document.createElement("a"), {
    href: URL.createObjectURL(blob),
    download: `${name}.${ending}`,
  });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
