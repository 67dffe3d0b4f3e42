// Draws a Plotly figure off the screen, and saves it as an SVG or as a PNG of 300 dots an inch.
const PHYS = [0, 0, 0, 9, 112, 72, 89, 115, 0, 0, 46, 35, 0, 0, 46, 35, 1, 120, 165, 63, 118];
const HEADER = 33; // bytes of a PNG before the place where PHYS states its resolution

const plotly = () =>
  (window.semanticsPlotly ??= new Promise((onload, onerror) => {
    document.head.append(Object.assign(document.createElement("script"), { src: "plotly.js", onload, onerror }));
  }));

async function save({ figure, format, name }) {
  await plotly();
  const drawn = JSON.parse(figure);
  const size = { width: 900, height: drawn.layout.height, scale: format === "png" ? 300 / 96 : 1 };
  const data = await window.Plotly.toImage(drawn, { format, imageDataOnly: true, ...size });
  const bytes = format === "png" && Uint8Array.from(atob(data), (letter) => letter.charCodeAt(0));
  const parts = bytes ? [bytes.subarray(0, HEADER), Uint8Array.from(PHYS), bytes.subarray(HEADER)] : [data];
  const href = URL.createObjectURL(new Blob(parts));
  Object.assign(document.createElement("a"), { href, download: `${name}.${format}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export default function ({ data }) {
  if (window.semanticsSaved !== data.ticket) save(data);
  window.semanticsSaved = data.ticket;
}
