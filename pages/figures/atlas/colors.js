// The color of every point, as an index into a palette of [red, green, blue].

const probe = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });

function rgb(color) {
  probe.fillStyle = color;
  probe.fillRect(0, 0, 1, 1);
  return [...probe.getImageData(0, 0, 1, 1).data.slice(0, 3)];
}

const mix = (a, b, share) => a.map((value, i) => Math.round(value + (b[i] - value) * share));
const css = (color) => `rgb(${color.join(",")})`;

function readTheme(root, canvas) {
  const { backgroundColor, color } = getComputedStyle(root);
  const { fontSize, fontFamily } = getComputedStyle(canvas);
  const paper = rgb(backgroundColor);
  const dark = paper[1] < 128;
  return {
    paper,
    ink: rgb(color),
    dark,
    accent: rgb(dark ? "#ff9d5c" : "#c2410c"),
    size: parseFloat(fontSize),
    family: fontFamily,
  };
}

// Many groups step around the hues by the golden angle, so that those next to each other differ.
function groupColors(map, { dark }) {
  return map.groupNames.map((_, i) => {
    if (map.groupNames.length <= map.colors.length) return rgb(map.colors[i]);
    return rgb(`oklch(${(dark ? 0.7 : 0.6) + 0.04 * (i % 3)} 0.14 ${(250 + i * 137.508) % 360})`);
  });
}

function scaleColors({ diverging }, { dark }) {
  const stops = diverging
    ? dark
      ? ["#5cb8ff", "#3a78ad", "#3b404b", "#b5772b", "#ffb347"]
      : ["#0b5394", "#6aa9dc", "#d9dbdf", "#f0a95a", "#b84a00"]
    : dark
      ? ["#3d4558", "#35608d", "#25a584", "#a5db36", "#fff27a"]
      : ["#c2cad6", "#7dbfc2", "#3590bb", "#3a49a3", "#4a0b5e"];
  const colors = stops.map(rgb);
  return Array.from({ length: 255 }, (_, i) =>
    mix(colors[Math.floor(i / 63.6)], colors[Math.floor(i / 63.6) + 1], (i / 63.6) % 1),
  );
}

function coloring(map, shading, theme) {
  const gray = rgb("#8A8F98");
  const groups = groupColors(map, theme);
  if (shading) return { groups, palette: [...scaleColors(shading, theme), gray], of: unpack(shading.shades) };
  if (!map.groups) return { groups, palette: [rgb(map.colors[0])], of: new Uint8Array(map.n) };
  return { groups, palette: [...groups, gray], of: map.groups.map((group) => (group < 0 ? groups.length : group)) };
}
