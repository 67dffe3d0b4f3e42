// The land and the points, written straight into pixels: a canvas call for each would be too slow.

const LAND = 320;
const LAND_REACH = 1.15; // its pixels across, and how far it extends on the map

// A blurred picture of where the points are, in their mean color: red, green, blue and cover.
function makeLand(map, colors) {
  const sums = [0, 1, 2, 3].map(() => new Float32Array(LAND * LAND));
  const half = LAND / 2;
  for (let i = 0; i < map.n; i++) {
    const at =
      Math.floor(half - (map.points[2 * i + 1] * half) / LAND_REACH) * LAND +
      Math.floor(half + (map.points[2 * i] * half) / LAND_REACH);
    const color = colors.palette[colors.of[i]];
    for (let c = 0; c < 4; c++) sums[c][at] += color[c] ?? 1;
  }
  const radius = clamp(Math.round(400 / Math.sqrt(map.n)), 2, 8);
  const usual = map.n / (0.5 * LAND * LAND);
  const [red, green, blue, density] = sums.map((sum) =>
    [1, 2, 3, 4].reduce((cells) => blurAndTurn(cells, radius), sum),
  );
  const land = new Uint8ClampedArray(4 * LAND * LAND);
  for (let i = 0; i < density.length; i++) {
    land[4 * i] = red[i] / density[i];
    land[4 * i + 1] = green[i] / density[i];
    land[4 * i + 2] = blue[i] / density[i];
    land[4 * i + 3] = (density[i] / usual - 0.1) * 1500;
  }
  const canvas = Object.assign(document.createElement("canvas"), { width: LAND, height: LAND });
  canvas.getContext("2d").putImageData(new ImageData(land, LAND), 0, 0);
  return canvas;
}

function blurAndTurn(cells, radius) {
  const turned = new Float32Array(cells.length);
  for (let row = 0; row < LAND; row++) {
    for (let x = -radius, sum = 0; x < LAND; x++) {
      if (x + radius < LAND) sum += cells[row * LAND + x + radius];
      if (x >= 0) turned[x * LAND + row] = sum / (2 * radius + 1);
      if (x >= radius) sum -= cells[row * LAND + x - radius];
    }
  }
  return turned;
}

// Where the land's picture goes on the screen, as x, y, width and height, and how strongly.
function landPlace({ camera, theme }) {
  const side = 2 * LAND_REACH * camera.scale;
  return {
    box: [...camera.toScreen(-LAND_REACH, LAND_REACH), side, side],
    opacity: (theme.dark ? 0.2 : 0.19) / camera.zoom ** 0.2,
  };
}

function dotRadius({ camera, map }) {
  return clamp(0.75 * ((1.8 * camera.scale) / Math.sqrt(map.n)) ** 0.42 - 0.3, 0.8, map.n > 500 ? 3.4 : 5);
}

// Calls back with each point in view, its place and its opacity. Earlier points come last, on top.
function eachDot({ camera, map, labels, selected }, visit) {
  const step = labels.at(camera.scale);
  const unlabeled = map.n > 500 ? clamp(0.88 - 0.12 * camera.zoom, 0.5, 1) : 0.85;
  const { points } = map;
  const { scale, width, height } = camera;
  const [left, top] = camera.toScreen(0, 0);
  for (let i = map.n - 1; i >= 0; i--) {
    const x = left + points[2 * i] * scale;
    const y = top - points[2 * i + 1] * scale;
    if (x > 0 && x < width && y > 0 && y < height)
      visit(i, x, y, selected && !selected.has[i] ? 0.15 : labels.from[i] <= step ? 1 : unlabeled);
  }
}

function paintDots(image, atlas, ratio) {
  const { width, height, data } = image;
  const { palette, of } = atlas.colors;
  const radius = dotRadius(atlas) * ratio;
  const reach = Math.ceil(radius);
  const offsets = [];
  const covers = [];
  for (let dy = -reach; dy <= reach; dy++)
    for (let dx = -reach; dx <= reach; dx++) {
      const cover = clamp(radius + 0.5 - Math.hypot(dx, dy), 0, 1);
      if (cover < 0.05) continue;
      offsets.push(4 * (dy * width + dx));
      covers.push(cover);
    }
  const bytes = new Uint8Array(data.buffer).fill(0);
  eachDot(atlas, (i, x, y, opacity) => {
    const px = Math.round(x * ratio);
    const py = Math.round(y * ratio);
    const color = palette[of[i]];
    if (px < reach || py < reach || px >= width - reach || py >= height - reach) return;
    for (let k = 0, center = 4 * (py * width + px); k < offsets.length; k++) {
      const at = center + offsets[k];
      const added = 255 * covers[k] * opacity;
      if (added > bytes[at + 3] * 0.6) for (let c = 0; c < 3; c++) bytes[at + c] = color[c];
      bytes[at + 3] += added * (1 - bytes[at + 3] / 255);
    }
  });
}
