// All that is drawn over the points, as a list that a canvas and an SVG file can both show.
// A mark is {path, stroke, fill, width, opacity} or {text, x, y, fill, size, weight, align}.

const REGION_ZOOM = 2.6; // closer than this, regions are no longer named

const line = (places) => `M${places.map((place) => place.map((v) => v.toFixed(1))).join("L")}`;
const circle = ([x, y], r) => `M${(x - r).toFixed(1)},${y.toFixed(1)}a${r},${r} 0 1 0 ${2 * r},0a${r},${r} 0 1 0 ${-2 * r},0`;

// `covered` are the boxes that the controls hide. A text mark may say which point or group it names.
function marksOf(atlas, covered = []) {
  const room = new Room(atlas.camera.width, atlas.camera.height);
  room.boxes.push(...covered);
  const scale = scaleMarks(atlas, room), card = cardMarks(atlas, room), regions = regionMarks(atlas, room);
  return [...lassoMarks(atlas), ...card.lines, ...labelMarks(atlas, room, card.named), ...regions, ...card.names, ...scale];
}

function labelMarks({ camera, map, labels, theme, colors, selected, card }, room, named) {
  const step = labels.at(camera.scale), { scale, width, height } = camera, [left, top] = camera.toScreen(0, 0);
  const lift = dotRadius({ camera, map }) + theme.size * 0.6, marks = [];
  for (const i of labels.shown) {
    if (labels.from[i] > step) break;
    const x = left + map.points[2 * i] * scale, y = top - map.points[2 * i + 1] * scale - lift, w = labels.widths[i];
    if (x < -w / 2 || x > width + w / 2 || y < -10 || y > height + 10 || named.has(i) || !room.isFree([x, y, w + 4, labels.height])) continue;
    const rare = map.counts && map.n > 500 && i > map.n / 8; // paler, so that common words stand out
    const fade = selected && !selected.has[i] ? 0.65 : (rare ? 0.25 : 0) + (card && camera.zoom >= REGION_ZOOM ? 0.12 : 0);
    marks.push({ text: shorten(map.labels[i]), x, y, w, size: theme.size, point: i, fill: mix(mix(theme.ink, colors.palette[colors.of[i]], 0.18), theme.paper, fade) });
  }
  return marks;
}

function regionMarks({ camera, map, regions, theme, colors, shading }, room) {
  if (!map.regions || camera.zoom >= REGION_ZOOM) return [];
  const size = theme.size * clamp(camera.scale / 250, 0.95, 1.3);
  return regions.flatMap(({ group, center }) => {
    const words = map.groupNames[group].split(" · ").slice(0, 2).map(shorten), [x, y] = camera.toScreen(...center);
    const w = Math.max(...words.map((word) => textWidth(word, fontOf(theme, size, 700)))) + 6, h = words.length * size * 1.05 + 4;
    const shift = [0, -0.4, 0.4, -0.8, 0.8].find((shift) => room.isFree([x, y + shift * h, w, h]));
    if (shift === undefined) return [];
    room.boxes.push([x, y + shift * h, w + 8, h + 4]);
    const fill = shading ? theme.ink : mix(colors.groups[group], theme.dark ? [255, 255, 255] : [0, 0, 0], 0.42);
    return words.map((text, k) => ({ text, x, y: y + shift * h + (k - (words.length - 1) / 2) * size * 1.05, w, size, weight: 700, fill, group }));
  });
}

// Lines to the true neighbors. One that lies outside the view is named where its line leaves.
function cardMarks(atlas, room) {
  const { camera, map, theme, card } = atlas, lines = [], names = [], named = new Set();
  if (!card) return { lines, names, named };
  const place = (i) => camera.toScreen(...atlas.place(i)), ends = card.arrows.flat();
  const near = card.near.map(([, i]) => i).filter((i) => i >= 0), own = [...card.points, ...ends];
  const hub = own.length ? place(own[0]) : [0, 0], inView = ([x, y]) => x > 0 && x < camera.width && y > 0 && y < camera.height;
  for (const from of card.points) for (const to of near) {
    lines.push({ path: line([place(from), place(to)]), stroke: theme.accent, width: to === atlas.pointed ? 3 : 1.3, opacity: 0.65 });
  }
  for (const [from, to] of card.arrows) {
    const [[x0, y0], [x, y]] = [place(from), place(to)], angle = Math.atan2(y - y0, x - x0);
    const back = (length, turn = 0) => [x - length * Math.cos(angle + turn), y - length * Math.sin(angle + turn)];
    lines.push({ path: line([[x0, y0], back(7)]) + line([back(19, 0.3), back(7), back(19, -0.3)]), stroke: theme.accent, width: 2.5 });
  }
  for (const i of [...own, ...near]) if (inView(place(i))) room.boxes.push([...place(i), 8, 8]);
  for (const i of new Set([...own, ...near])) {
    let [x, y] = place(i), text = shorten(map.labels[i]);
    const main = own.includes(i), size = theme.size * (main ? 1.4 : 1.08), away = !inView([x, y]);
    lines.push({ path: circle([x, y], main ? 6 : 4), fill: main ? theme.accent : theme.paper, stroke: main ? theme.paper : theme.accent, width: 2 });
    if (!text || (away && !(card.points.length && inView(hub)))) continue;
    if (away) {
      const share = Math.min(...[x, y].map((v, axis) => (clamp(v, 0, axis ? camera.height : camera.width) - hub[axis]) / (v - hub[axis]) || 1));
      text += ` ${"→↘↓↙←↖↑↗"[Math.round(Math.atan2(y - hub[1], x - hub[0]) / (Math.PI / 4)) & 7]}\uFE0E`;
      [x, y] = [hub[0] + (x - hub[0]) * share, hub[1] + (y - hub[1]) * share];
    }
    const w = textWidth(text, fontOf(theme, size, 700)) + 8, crowded = !main && camera.zoom < atlas.street / 2;
    const box = room.take(x, y, w, size * 1.2, crowded ? 6 : 90);
    if (!box) continue;
    const edge = [clamp(x, box[0] - w / 2, box[0] + w / 2), clamp(y, box[1] - box[3] / 2, box[1] + box[3] / 2)];
    if (!away && Math.hypot(edge[0] - x, edge[1] - y) > 12) lines.push({ path: line([[x, y], edge]), stroke: theme.ink, width: 0.7, opacity: 0.6 });
    names.push({ text, x: box[0], y: box[1], w, size, weight: 700, fill: main ? theme.ink : theme.accent, point: i });
    named.add(i);
  }
  return { lines, names, named };
}

function lassoMarks({ camera, theme, lasso }) {
  if (!lasso?.length) return [];
  return [{ path: `${line(lasso.map((corner) => camera.toScreen(...corner)))}Z`, stroke: theme.ink, width: 1.5, opacity: 0.7 }];
}

// What the colors mean, in the lower left corner.
function scaleMarks({ camera, shading, colors, theme }, room) {
  if (!shading) return [];
  const { size } = theme, y = camera.height - 16 - size, w = 13 * size, text = { size, fill: theme.ink };
  room.boxes.push([14 + w / 2, y, w + 20, 4 * size]);
  const bar = Array.from({ length: 32 }, (_, k) => ({ path: `M${14 + (k * w) / 32},${y - 4}h${w / 32 + 0.5}v8h${-w / 32 - 0.5}Z`, fill: colors.palette[8 * k + 4] }));
  return [
    { path: `M6,${y - 2 * size}h${w + 16}v${3.8 * size}h${-w - 16}Z`, fill: theme.paper, opacity: 0.9 }, ...bar,
    { ...text, text: shading.title, x: 14, y: y - size, align: "start", weight: 600 },
    { ...text, text: shorten(shading.ends[0]), x: 14, y: y + size, align: "start" },
    { ...text, text: shorten(shading.ends[1]), x: 14 + w, y: y + size, align: "end" },
  ];
}
