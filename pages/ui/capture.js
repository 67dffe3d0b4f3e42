// The view's pictures as they stand on the screen, as one SVG image.
//
// A Plotly chart and the atlas draw themselves. All else is copied from the page: each box becomes
// a rectangle and each line a text, so that the file opens in any drawing program.

const SVG = "http://www.w3.org/2000/svg";
const MARGIN = 16;
const PAINT = `fill fill-opacity stroke stroke-width stroke-opacity stroke-dasharray stroke-linejoin stroke-linecap
  paint-order opacity display font-family font-size font-weight font-style text-anchor dominant-baseline`.split(/\s+/);
const COLOR = /(?:rgba?|color)\([^)]*\)/g;
// The chunk that states a PNG's resolution, which goes after its 33 bytes of header.
const DPI_300 = Uint8Array.of(0, 0, 0, 9, 112, 72, 89, 115, 0, 0, 46, 35, 0, 0, 46, 35, 1, 120, 165, 63, 118);

const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
const containers = () => [...document.querySelectorAll("[class*=st-key-picture-]")];
const isClear = (color) => color === "rgba(0, 0, 0, 0)";
// XML has no place for control characters, such as a vertical tab in a name.
const legal = (text) => text.toWellFormed().replace(/[\0-\x08\v\f\x0e-\x1f\ufffe\uffff]/g, " ");
const parsed = (text) => new DOMParser().parseFromString(legal(text), "image/svg+xml").documentElement;

function add(parent, name, attributes = {}, text = "") {
  const node = parent.appendChild(document.createElementNS(SVG, name));
  for (const [key, value] of Object.entries(attributes))
    node.setAttribute(key, typeof value === "number" ? +value.toFixed(2) : value);
  return Object.assign(node, { textContent: text });
}

// A chart's data and layout. Its layout may lag behind the camera of a 3-D scene.
function figureOf({ data, layout, _fullLayout }) {
  const camera = _fullLayout.scene?._scene?.getCamera();
  return { data, layout: { ...layout, width: undefined, ...(camera && { scene: { ...layout.scene, camera } }) } };
}

// Collects shapes in the window's coordinates, and the box that holds them all.
class Drawing {
  root = document.createElementNS(SVG, "g");
  box = { left: Infinity, top: Infinity, right: -Infinity, bottom: -Infinity };
  parts = []; // promises of the pictures that draw themselves
  view = { top: -Infinity, bottom: Infinity }; // of the scrolling list that is being copied
  clips = 0;

  cover({ x, y, width, height }) {
    const { box, view } = this;
    [box.left, box.top] = [Math.min(box.left, x), Math.min(box.top, Math.max(y, view.top))];
    [box.right, box.bottom] = [Math.max(box.right, x + width), Math.max(box.bottom, Math.min(y + height, view.bottom))];
  }

  // An SVG element that is promised, with its top left corner at (x, y).
  place(promised, parent, { x, y }) {
    const group = add(parent, "g", { transform: `translate(${x} ${y})` });
    const put = (svg) => {
      group.append(svg);
      this.cover({ x, y, width: +svg.getAttribute("width"), height: +svg.getAttribute("height") });
    };
    this.parts.push(Promise.resolve(promised).then(put));
  }

  element(node, parent) {
    const style = getComputedStyle(node);
    if (style.display === "none" || style.visibility === "hidden" || style.opacity === "0") return;
    if (node.matches(".controls, input, .stElementToolbar")) return;
    const { x, y, width, height } = node.getBoundingClientRect();
    const box = { x, y, width, height };
    if (height && (y > this.view.bottom || y + height < this.view.top)) return;
    if (node.matches(".js-plotly-plot")) {
      const options = { format: "svg", imageDataOnly: true, width, height };
      return this.place(window.Plotly.toImage(figureOf(node), options).then(parsed), parent, box);
    }
    if (node.picture) return this.place(node.picture().then(parsed), parent, box);
    if (node instanceof SVGSVGElement) return this.place(styledCopy(node, box), parent, box);
    if (node instanceof HTMLCanvasElement) {
      this.cover(box);
      return add(parent, "image", { ...box, href: node.toDataURL() });
    }
    if (style.opacity !== "1") parent = add(parent, "g", { opacity: style.opacity });
    if (width && height) this.frame(style, box, parent);
    // A list that scrolls shows what is in view. A table that scrolls sideways is kept whole.
    const scrolls = /auto|scroll/.test(style.overflowY) && node.scrollHeight > node.clientHeight + 20;
    const outer = this.view;
    if (scrolls) {
      this.view = { top: y, bottom: y + height };
      const id = `view-${this.clips++}`;
      add(add(parent, "clipPath", { id }), "rect", box);
      parent = add(parent, "g", { "clip-path": `url(#${id})` });
    }
    for (const child of (node.shadowRoot ?? node).childNodes) {
      if (child.nodeType === Node.ELEMENT_NODE) this.element(child, parent);
      else if (child.nodeType === Node.TEXT_NODE && child.data.trim()) this.text(child, node, parent);
    }
    this.after(node, box, parent);
    this.view = outer;
  }

  // An element's background and its outlines.
  frame(style, box, parent) {
    const rect = (paint) => {
      add(parent, "rect", { ...box, rx: parseFloat(style.borderRadius) || 0, fill: "none", ...paint });
      this.cover(box);
    };
    const stroke = (color, width, kind) => ({
      stroke: color,
      "stroke-width": parseFloat(width),
      "stroke-dasharray": kind === "solid" ? "none" : "4 3",
    });
    if (!isClear(style.backgroundColor)) rect({ fill: style.backgroundColor });
    // A bar is a gradient of two colors that meet at one place.
    const bar = style.backgroundImage.match(/^linear-gradient\(to right, (.+?\)) ([\d.]+)%, (.+?\))/);
    if (bar) {
      rect({ fill: bar[3] });
      rect({ fill: bar[1], width: (box.width * bar[2]) / 100 });
    }
    const ring = style.boxShadow.match(/([\d.]+)px inset$/);
    if (ring) rect(stroke(style.boxShadow.match(COLOR)[0], ring[1], "solid"));
    if (style.outlineStyle === "dashed") rect(stroke(style.outlineColor, style.outlineWidth));
    const { x, y, width: w, height: h } = box;
    const sides = { Top: `${x},${y}h${w}`, Right: `${x + w},${y}v${h}`, Bottom: `${x},${y + h}h${w}`, Left: `${x},${y}v${h}` };
    for (const [side, path] of Object.entries(sides)) {
      const [color, width, kind] = ["Color", "Width", "Style"].map((part) => style[`border${side}${part}`]);
      if (parseFloat(width) && !isClear(color)) add(parent, "path", { d: `M${path}`, ...stroke(color, width, kind) });
    }
  }

  text(node, owner, parent) {
    const style = getComputedStyle(owner);
    const size = parseFloat(style.fontSize) * (owner.currentCSSZoom ?? 1);
    const upright = style.writingMode !== "horizontal-tb";
    const edge = style.textOverflow === "ellipsis" ? owner.getBoundingClientRect().right + 1 : Infinity;
    for (const { text, box } of size ? linesOf(node, upright, edge) : []) {
      const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
      const turn = upright ? { transform: `rotate(-90 ${x} ${y})` } : {};
      // Its length is stated, so that it keeps its place in another typeface.
      const length = { textLength: upright ? box.height : box.width, lengthAdjust: "spacingAndGlyphs" };
      const place = { x, y: y + 0.33 * size, "text-anchor": "middle" };
      add(parent, "text", { ...place, ...font(style, size), ...length, ...turn }, text);
      this.cover(box);
    }
  }

  // A sign that CSS writes after an element's text, such as an arrow in a cell.
  after(node, box, parent) {
    const style = getComputedStyle(node, "::after");
    const sign = style.content.match(/^"(.+)"$/)?.[1];
    if (!sign) return;
    const size = parseFloat(style.fontSize) * (node.currentCSSZoom ?? 1);
    const range = new Range();
    range.selectNodeContents(node);
    const x = range.getBoundingClientRect().right + 1;
    add(parent, "text", { x, y: box.y + box.height / 2 + 0.33 * size, ...font(style, size) }, sign);
  }
}

const font = (style, size) => ({
  fill: style.color,
  "font-family": style.fontFamily,
  "font-size": size,
  "font-weight": style.fontWeight,
  "font-style": style.fontStyle,
});

// The lines into which the browser broke a text, up to the `edge` where it was cut.
function linesOf(node, upright, edge) {
  const lines = [];
  const range = new Range();
  for (const { segment, index } of new Intl.Segmenter().segment(node.data)) {
    range.setStart(node, index);
    range.setEnd(node, index + segment.length);
    const { x, y, right } = range.getBoundingClientRect();
    if (!segment.trim() || right > edge) continue;
    const across = upright ? x : y;
    if (!lines.length || Math.abs(lines.at(-1).across - across) > 4) lines.push({ across, start: index });
    lines.at(-1).end = index + segment.length;
  }
  return lines.map(({ start, end }) => {
    range.setStart(node, start);
    range.setEnd(node, end);
    return { text: range.toString().replace(/\s+/g, " "), box: range.getBoundingClientRect() };
  });
}

// A drawing that needs the page's style sheets no more.
function styledCopy(svg, { width, height }) {
  const copy = svg.cloneNode(true);
  const twins = [copy, ...copy.querySelectorAll("*")];
  [svg, ...svg.querySelectorAll("*")].forEach((node, i) => {
    const style = getComputedStyle(node);
    twins[i].removeAttribute("style");
    for (const name of PAINT) twins[i].setAttribute(name, style.getPropertyValue(name));
    if (style.translate === "none") return;
    const moved = `translate(${style.translate.replaceAll("px", "")})`;
    twins[i].setAttribute("transform", `${moved} ${node.getAttribute("transform") ?? ""}`);
  });
  Object.entries({ width, height, overflow: "visible" }).forEach((pair) => copy.setAttribute(...pair));
  return copy;
}

const dataAddress = (blob) =>
  new Promise((resolve) => Object.assign(new FileReader(), { onload: (e) => resolve(e.target.result) }).readAsDataURL(blob));

// An image cannot load the page's typeface, so it carries a copy.
async function typeface(family) {
  const rules = [...document.styleSheets].flatMap((sheet) => [...sheet.cssRules]);
  const isIt = ({ style }) => family.startsWith(style.fontFamily) && style.fontStyle !== "italic";
  const rule = rules.filter((rule) => rule instanceof CSSFontFaceRule).find(isIt);
  if (!rule) return "";
  const [whole, address] = rule.cssText.match(/url\("?([^")]+)"?\)/);
  const file = await fetch(new URL(address, rule.parentStyleSheet.href ?? location));
  return rule.cssText.replace(whole, `url(${await dataAddress(await file.blob())})`);
}

// What was typed just before the click may still be on its way into the pictures.
async function settled() {
  let changed = true;
  const observer = new MutationObserver(() => (changed = true));
  containers().forEach((node) => observer.observe(node, { childList: true, subtree: true }));
  const loading = () => containers().some((node) => node.querySelector(".stSkeleton, .stPlotlyChart:not(:has(.main-svg))"));
  for (let tries = 0; tries < 60 && (changed || loading()); tries++) {
    changed = false;
    await pause(150);
  }
  observer.disconnect();
}

// `heading` is the lines above the pictures, of which the first is the title.
async function toSvg(heading) {
  const drawing = new Drawing();
  containers().forEach((node) => drawing.element(node, drawing.root));
  await Promise.all(drawing.parts);
  const { left, top, right, bottom } = drawing.box;
  const page = getComputedStyle(document.querySelector(".stApp"));
  const lines = heading.map((text, i) => ({ text, size: i ? 13 : 19 }));
  const ruler = new OffscreenCanvas(1, 1).getContext("2d");
  const lengthOf = ({ text, size }) => Object.assign(ruler, { font: `600 ${size}px ${page.fontFamily}` }).measureText(text).width;
  const above = MARGIN + 24 * lines.length;
  const width = Math.ceil(Math.max(right - left, ...lines.map(lengthOf)) + 2 * MARGIN);
  const height = Math.ceil(bottom - top + above + MARGIN);
  const file = add(new DocumentFragment(), "svg", { width, height, viewBox: `0 0 ${width} ${height}` });
  add(file, "style", {}, await typeface(page.fontFamily));
  add(file, "rect", { width, height, fill: page.backgroundColor });
  lines.forEach(({ text, size }, i) => {
    const place = { x: MARGIN, y: MARGIN + 14 + 22 * i };
    add(file, "text", { ...place, ...font(page, size), "font-weight": i ? 400 : 600 }, text);
  });
  add(file, "g", { transform: `translate(${MARGIN - left} ${above - top})` }).append(drawing.root);
  return new Blob([legal(new XMLSerializer().serializeToString(file))], { type: "image/svg+xml" });
}

async function toCanvas(svg, scale) {
  const image = Object.assign(new Image(), { src: await dataAddress(svg) });
  await image.decode();
  scale = Math.min(scale, 4000 / Math.sqrt(image.width * image.height)); // a phone's largest canvas
  const canvas = new OffscreenCanvas(Math.round(image.width * scale), Math.round(image.height * scale));
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas;
}

// For a report: the sharpest form that is small enough for ten to fit in 2 MB.
async function toImage() {
  const svg = await toSvg([]);
  let image;
  for (const [scale, type] of [[2, "png"], [1.5, "png"], [1.5, "jpeg"], [1.25, "jpeg"], [1, "jpeg"]]) {
    image = await (await toCanvas(svg, scale)).convertToBlob({ type: `image/${type}`, quality: 0.8 });
    if (image.size < 130_000) break;
  }
  return dataAddress(image);
}

function save(blob, download) {
  const href = URL.createObjectURL(blob);
  Object.assign(document.createElement("a"), { href, download }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

// What each purpose does. The server gets what it returns.
const PURPOSES = {
  SVG: async ({ heading, name }) => save(await toSvg(heading), `${name}.svg`),
  async PNG({ heading, name }) {
    const png = await (await toCanvas(await toSvg(heading), 300 / 96)).convertToBlob();
    save(new Blob([png.slice(0, 33), DPI_300, png.slice(33)], { type: png.type }), `${name}.png`);
  },
  // If all the pictures are charts, the file has them as charts that can still be turned.
  async Figure() {
    const charts = containers().map((node) => node.querySelector(".js-plotly-plot"));
    if (!charts.every(Boolean)) return { image: await toImage() };
    return { charts: charts.map((chart) => JSON.stringify(figureOf(chart))) };
  },
  report: async () => ({ image: await toImage() }),
};

export default function ({ data, setTriggerValue }) {
  window.semanticsAnswer = (answer) => setTriggerValue("answer", answer); // that of the latest run
  if (window.semanticsTicket === data.ticket) return;
  window.semanticsTicket = data.ticket;
  settled()
    .then(() => PURPOSES[data.purpose](data))
    .catch((error) => (console.error(error), { failed: true }))
    .then((answer) => window.semanticsAnswer({ ...answer, ticket: data.ticket }));
}
