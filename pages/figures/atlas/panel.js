// What stands beside the map: a point's card, the selection, and the legend.

const LISTED = 300; // rows of a list; a download has all

// Strings among the children become text nodes, never markup.
function element(name, properties, ...children) {
  const node = Object.assign(document.createElement(name), properties);
  node.append(...children.filter(Boolean));
  return node;
}

const grouped = (n) => String(n).replace(/\B(?=(\d{3})+$)/g, ",");
const counted = (n, noun) => `${grouped(n)} ${noun}${n === 1 ? "" : "s"}`;
const swatch = (color) => element("i", { style: `background: ${css(color)}` });

function title(text, close) {
  const button = close && element("button", { ariaLabel: "Close", onclick: close }, "×");
  return element("h2", { className: text.length > 30 ? "long" : "" }, element("span", { dir: "auto" }, text), button);
}

function pointRow(atlas, label, i, figure, share = 0) {
  const point = (to) => () => {
    atlas.pointed = to;
    atlas.draw();
  };
  return element(
    "button",
    {
      className: atlas.map.noun === "item" ? "row tall" : "row",
      style: `--bar: ${100 * share}%`,
      title: atlas.map.notes?.[i] ?? label,
      onpointerenter: point(i),
      onpointerleave: point(),
      onclick: () => (i < 0 ? atlas.change({ find: label }, true) : atlas.pick(i, true)),
    },
    i >= 0 && swatch(atlas.colors.palette[atlas.colors.of[i]]),
    element("span", { dir: "auto" }, label),
    element("small", {}, figure),
  );
}

function cardNodes(atlas, card) {
  const { map } = atlas;
  const i = card.points.length === 1 ? card.points[0] : -1;
  const group = map.groups?.[i];
  const row = atlas.scene.rows?.[i]; // the item's other columns, which only a page has
  const facts = [
    map.counts?.[i] && `Occurs ${counted(map.counts[i], "time")}`,
    (map.regions || !row) && map.groupNames[group]?.replace(/^/, map.regions ? "Region: " : ""),
  ];
  const quote = ([left, word, right, source]) =>
    element("blockquote", { dir: "auto" }, left, element("b", {}, word), `${right} `, element("small", {}, source));
  return [
    title(card.title, atlas.view.find && card === atlas.chosen && (() => atlas.change({ find: "" }))),
    ...facts.map((fact) => fact && element("div", { className: "faint" }, fact)),
    map.notes?.[i] && map.notes[i] !== card.title && element("p", { dir: "auto" }, map.notes[i]),
    row?.length &&
      element(
        "dl",
        {},
        ...row.flatMap(([name, cell]) => [element("dt", { dir: "auto" }, name), element("dd", { dir: "auto" }, cell)]),
      ),
    card.near.length && element("h3", {}, card.heading),
    ...card.near.map(([label, j, score]) => pointRow(atlas, label, j, score.toFixed(2), score)),
    card.quotes.length && element("h3", {}, "In the text"),
    ...card.quotes.map(quote),
  ];
}

function selectionNodes(atlas) {
  const {
    map,
    host,
    selected: { points },
  } = atlas;
  const act = (text, onclick) => element("button", { className: "act", onclick }, text);
  return [
    title(counted(points.length, map.noun), () => atlas.change({ lasso: "" })),
    act("Download", () => download(toCsv(atlas), `${atlas.scene.title} selection`, "csv")),
    atlas.scene.alone && points.length > 1 && act("Map these alone", host.alone),
    ...points.slice(0, LISTED).map((i) => pointRow(atlas, atlas.name(i), i, map.counts && grouped(map.counts[i]))),
    points.length > LISTED &&
      element(
        "p",
        { className: "faint" },
        `The download has the other ${counted(points.length - LISTED, map.noun)} too.`,
      ),
  ];
}

function showCard(atlas) {
  const { card, map, selected, view } = atlas;
  const box = atlas.root.querySelector(".card");
  const nodes = card ? cardNodes(atlas, card) : [];
  if (!card && view.find) nodes.push(element("p", {}, `“${view.find}” is not on this map.`));
  if (selected && card === atlas.chosen) nodes.push(card && element("h3", {}, "Selected"), ...selectionNodes(atlas));
  if (!card && !selected) {
    const how = matchMedia("(hover: none)").matches
      ? "Pinch to zoom, and tap"
      : "Scroll to zoom, and point at or click";
    nodes.push(
      title(counted(map.n, map.noun)),
      element("p", {}, `Those that lie close are alike. ${how} one${map.nearest ? " for its neighbors" : ""}.`),
    );
  }
  if (!selected) {
    nodes.push(element("p", { className: "faint about" }, atlas.scene.about));
  }
  const hadFocus = box.contains(box.getRootNode().activeElement);
  box.replaceChildren(...nodes.filter(Boolean));
  if (hadFocus) (box.querySelector(".row") ?? atlas.canvas).focus({ preventScroll: true });
}

function showLegend(atlas) {
  const { map, colors, regions, shading } = atlas;
  const shown = map.regions ? regions : regions.toSorted((a, b) => a.group - b.group);
  const rows = shown
    .slice(0, LISTED)
    .map(({ group, members }) =>
      element(
        "button",
        { className: "row", title: map.groupNames[group], onclick: () => atlas.visit(group) },
        !shading && swatch(colors.groups[group]),
        element("span", { dir: "auto" }, map.groupNames[group]),
        element("small", {}, grouped(members.length)),
      ),
    );
  const heading = `${map.legendTitle}${shown.length > LISTED ? ` (the first ${LISTED})` : ""}`;
  atlas.root.querySelector(".legend").replaceChildren(...(rows.length ? [element("h3", {}, heading), ...rows] : []));
}
