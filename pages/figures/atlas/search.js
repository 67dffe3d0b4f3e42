// The search box, which suggests points as one types.

const fold = (text) =>
  text
    .toLowerCase()
    .normalize("NFD")
    .replace(/[\u0300-\u036f]/g, "");

// Up to eight points: the very word, then labels that start with it, then any that hold it.
function matches(map, typed) {
  const sought = fold(typed);
  const found = new Set([map.labels.indexOf(typed)]);
  const labels = (map.folded ??= map.labels.map(fold));
  const notes = (map.foldedNotes ??= map.notes?.map(fold) ?? []);
  const tests = [
    (i) => labels[i] === sought,
    (i) => labels[i].startsWith(sought),
    (i) => labels[i].includes(sought) || notes[i]?.includes(sought),
  ];
  found.delete(-1);
  for (const test of tests) for (let i = 0; i < map.n && found.size < 8; i++) if (test(i)) found.add(i);
  return [...found];
}

function connectSearch(atlas) {
  const { map, root } = atlas;
  const input = root.querySelector("input");
  const list = root.querySelector("ul");
  let found = [];
  let active = -1;
  input.placeholder = input.ariaLabel = `Find ${map.noun === "item" ? "an" : "a"} ${map.noun}`;

  function suggest(points, marked = -1) {
    [found, active] = [points, marked];
    list.replaceChildren(
      ...found.map((i, k) =>
        element(
          "li",
          {
            id: `found-${k}`,
            role: "option",
            ariaSelected: k === active,
            onmousedown: (event) => {
              event.preventDefault();
              choose(i);
            },
          },
          map.labels[i] || map.notes[i],
        ),
      ),
    );
    list.hidden = !found.length;
    input.ariaExpanded = !list.hidden;
    input.setAttribute("aria-activedescendant", active < 0 ? "" : `found-${active}`);
  }

  // A word is looked up as typed, and never swapped for a suggestion that was not chosen.
  function choose(point = map.noun === "word" ? undefined : found[0]) {
    suggest([]);
    if (matchMedia("(hover: none)").matches) input.blur(); // the keyboard would hide the map
    if (point === undefined) atlas.change({ find: input.value.trim() }, true);
    else atlas.pick(point, true);
    input.value = "";
  }

  input.oninput = () => suggest(input.value.trim() ? matches(map, input.value.trim()) : []);
  input.onblur = () => suggest([]);
  input.onkeydown = (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step && found.length) {
      event.preventDefault();
      suggest(found, clamp(active + step, -1, found.length - 1));
    }
    if (event.key === "Enter" && !event.isComposing && input.value.trim()) choose(found[active]);
    if (event.key === "Escape") suggest([]);
  };
}
