// All that is drawn over the points, as a list that a canvas and an SVG file can both show.
// A mark is {path, stroke, fill, width, opacity} or {text, x, y, fill, size, weight, align}.

const REGION_ZOOM = 2.6; // closer than this, regions are no longer named
const NUDGES = [0, -0.7, 0.7, -1.4, 1.4].flatMap((dy) => [0, -1, 1].map((dx) => [dx, dy])); // where a name may move

const line = (places) => `M${places.map((place) => place.map((v) => v.toFixed(1))).join("L")}`;
const circle = ([x, y], r) =>
  `M${(x - r).toFixed(1)},${y.toFixed(1)}a${r},${r} 0 1 0 ${2 * r},0a${r},${r} 0 1 0 ${-2 * r},0`;

// A short arrow bows out, or its ends would hide it.
function arrow([x0, y0], [x, y]) {
  const length = Math.hypot(x - x0, y - y0);
  const along = Math.atan2(y - y0, x - x0);
  const bow = Math.max(0, 70 - length / 2);
  const step = ([px, py], distance, angle) => [px + distance * Math.cos(angle), py + distance * Math.sin(angle)];
  const [leaving, arriving] = [along - bow / 38, along + bow / 38];
  const tip = step([x, y], -7, arriving);
  const head = line([step(tip, -11, arriving + 0.45), tip, step(tip, -11, arriving - 0.45)]);
  return `M${x0},${y0}C${step([x0, y0], bow, leaving)} ${step(tip, -bow, arriving)} ${tip}${head}`;
}

// `covered` are the boxes that the controls hide. A text mark may say which point or group it names.
function marksOf(atlas, covered = []) {
  const room = new Room(atlas.camera.width, atlas.camera.height);
  room.boxes.push(...covered);
  const scale = scaleMarks(atlas, room);
  const card = cardMarks(atlas, room);
  const regions = regionMarks(atlas, room);
  return [
    ...lassoMarks(atlas),
    ...card.lines,
    ...labelMarks(atlas, room, card.named),
    ...regions,
    ...card.names,
    ...scale,
  ];
}

function labelMarks({ camera, map, labels, theme, colors, selected }, room, named) {
  const step = labels.at(camera.scale);
  const { scale, width, height } = camera;
  const [left, top] = camera.toScreen(0, 0);
  const marks = [];
  for (const i of labels.shown) {
    if (labels.from[i] > step) break;
    const x = left + map.points[2 * i] * scale;
    const y = top - map.points[2 * i + 1] * scale - labels.sides[i] * labels.lift;
    const w = labels.widths[i];
    if (
      x < -w / 2 ||
      x > width + w / 2 ||
      y < -10 ||
      y > height + 10 ||
      named.has(i) ||
      !room.isFree([x, y, w + 4, labels.height])
    )
      continue;
    const rare = map.counts && map.n > 500 && i > map.n / 8; // paler, so that common words stand out
    const fade = selected && !selected.has[i] ? 0.65 : rare ? 0.18 : 0;
    marks.push({
      text: shorten(map.labels[i]),
      x,
      y,
      w,
      size: theme.size,
      point: i,
      fill: mix(mix(theme.ink, colors.palette[colors.of[i]], 0.18), theme.paper, fade),
    });
  }
  return marks;
}

function regionMarks({ camera, map, regions, theme, colors, shading }, room) {
  if (!map.regions || camera.zoom >= REGION_ZOOM) return [];
  const size = theme.size * clamp(camera.scale / (51 * Math.sqrt(regions.length)), 0.9, 1.3);
  const lines = camera.scale ** 2 > 9 * size ** 2 * regions.length ? 2 : 1; // on a phone, one word each
  return regions.flatMap(({ group, center }) => {
    const words = map.groupNames[group].split(" · ").slice(0, lines).map(shorten);
    const [cx, cy] = camera.toScreen(...center);
    const w = Math.max(...words.map((word) => textWidth(word, fontOf(theme, size, 700)))) + 6;
    const h = words.length * size * 1.05 + 4;
    const [x, y] =
      NUDGES.map(([dx, dy]) => [cx + dx * size, cy + dy * size]).find((at) => room.isFree([...at, w, h])) ?? [];
    if (x === undefined) return [];
    room.boxes.push([x, y, w + 4, h + 2]);
    const fill = shading ? theme.ink : mix(colors.groups[group], theme.dark ? [255, 255, 255] : [0, 0, 0], 0.42);
    return words.map((text, k) => ({
      text,
      x,
      y: y + (k - (words.length - 1) / 2) * size * 1.05,
      w,
      size,
      weight: 700,
      fill,
      group,
    }));
  });
}

// Lines to the true neighbors. One that lies outside the view is named where its line leaves.
function cardMarks(atlas, room) {
  const { camera, map, theme, card } = atlas;
  const lines = [];
  const rings = [];
  const names = [];
  const named = new Set();
  if (!card) return { lines, names, named };
  const place = (i) => camera.toScreen(...atlas.place(i));
  const ends = card.arrows.flat();
  const near = card.near.map(([, i]) => i).filter((i) => i >= 0);
  const own = [...card.points, ...ends];
  const hub = own.length ? place(own[0]) : [0, 0];
  const inView = ([x, y]) => x > 0 && x < camera.width && y > 0 && y < camera.height;
  for (const from of card.points)
    for (const to of near) {
      lines.push({
        path: line([place(from), place(to)]),
        stroke: theme.accent,
        width: to === atlas.pointed ? 3 : 1.3,
        opacity: 0.65,
      });
    }
  card.arrows.forEach(([from, to], k) => {
    lines.push({ path: arrow(place(from), place(to)), stroke: theme.accent, width: 2.5 });
    // The second arrow brings the parallelogram's other two sides.
    const sides = k ? card.arrows[0].map((i, end) => line([place(i), place([from, to][end])])) : [];
    lines.push(...sides.map((path) => ({ path, stroke: theme.ink, width: 1, opacity: 0.4 })));
  });
  for (const i of [...own, ...near]) if (inView(place(i))) room.boxes.push([...place(i), 8, 8]);
  for (const i of new Set([...own, ...near])) {
    let [x, y] = place(i);
    let text = shorten(map.labels[i]);
    const main = own.includes(i);
    const size = theme.size * (main ? 1.4 : 1.08);
    const away = !inView([x, y]);
    rings.unshift({
      path: circle([x, y], main ? 6 : 4),
      fill: main ? theme.accent : theme.paper,
      stroke: main ? theme.paper : theme.accent,
      width: 2,
    });
    if (!text || (away && !(card.points.length && inView(hub)))) continue;
    if (away) {
      const share = Math.min(
        ...[x, y].map(
          (v, axis) => (clamp(v, 0, axis ? camera.height : camera.width) - hub[axis]) / (v - hub[axis]) || 1,
        ),
      );
      text += ` ${"→↘↓↙←↖↑↗"[Math.round(Math.atan2(y - hub[1], x - hub[0]) / (Math.PI / 4)) & 7]}\uFE0E`;
      [x, y] = [hub[0] + (x - hub[0]) * share, hub[1] + (y - hub[1]) * share];
    }
    const w = textWidth(text, fontOf(theme, size, 700)) + 8;
    const afar = camera.zoom < atlas.street / 2;
    const box = room.take(x, y, w, size * 1.2, afar && !main ? 6 : 90);
    if (!box) continue;
    const edge = [clamp(x, box[0] - w / 2, box[0] + w / 2), clamp(y, box[1] - box[3] / 2, box[1] + box[3] / 2)];
    if (!away && Math.hypot(edge[0] - x, edge[1] - y) > 12)
      lines.push({ path: line([[x, y], edge]), stroke: theme.ink, width: 0.7, opacity: 0.6 });
    names.push({ text, x: box[0], y: box[1], w, size, weight: 700, fill: main ? theme.ink : theme.accent, point: i });
    named.add(i);
  }
  return { lines: [...lines, ...rings], names, named };
}

function lassoMarks({ camera, theme, lasso }) {
  if (!lasso?.length) return [];
  return [
    {
      path: `${line(lasso.map((corner) => camera.toScreen(...corner)))}Z`,
      stroke: theme.ink,
      width: 1.5,
      opacity: 0.7,
    },
  ];
}

// What the colors mean, in the lower left corner.
function scaleMarks({ camera, shading, colors, theme }, room) {
  if (!shading) return [];
  const { size } = theme;
  const y = camera.height - 16 - size;
  const w = 13 * size;
  const text = { size, fill: theme.ink };
  room.boxes.push([14 + w / 2, y, w + 20, 4 * size]);
  const bar = Array.from({ length: 32 }, (_, k) => ({
    path: `M${14 + (k * w) / 32},${y - 4}h${w / 32 + 0.5}v8h${-w / 32 - 0.5}Z`,
    fill: colors.palette[8 * k + 4],
  }));
  return [
    { path: `M6,${y - 2 * size}h${w + 16}v${3.8 * size}h${-w - 16}Z`, fill: theme.paper, opacity: 0.9 },
    ...bar,
    { ...text, text: shading.title, x: 14, y: y - size, align: "start", weight: 600 },
    { ...text, text: shorten(shading.ends[0]), x: 14, y: y + size, align: "start" },
    { ...text, text: shorten(shading.ends[1]), x: 14 + w, y: y + size, align: "end" },
  ];
}
