// The atlas itself: its state, and what each action does to it.
//
// `map` and `scene` come from Atlas.map_data and Atlas.scene_data in Python. The view is three
// texts, fit for a link: `find` (a label, or #row), `lasso` (corners, or a group) and `at` (x, y
// and zoom). The host hears of a new `find` or `lasso` by `changed`, and of a new `at` by `moved`.

const LINGER = 500; // milliseconds on a point, after which the host is asked for its quotations

function unpack(packed) {
  if (!packed) return null;
  const text = atob(packed.data);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return new globalThis[packed.type](bytes.buffer);
}

class Atlas extends Display {
  view = { find: "", lasso: "", at: "" };
  chosen = null; // the card of what was picked
  card = null; // the one on show, which may be that of the point under the pointer

  constructor(root, data, host) {
    const map = { ...data, n: data.labels.length };
    for (const name of ["points", "groups", "counts", "nearest", "cosines"]) map[name] = unpack(data[name]);
    super(root, map);
    this.host = host;
    // The zoom at which a point's surroundings can be read.
    this.street = Math.max(1, Math.sqrt(map.n) / 16);
    const members = map.groupNames.map(() => []);
    const median = (values) => new Float32Array(values).sort()[values.length >> 1];
    map.groups?.forEach((group, i) => members[group]?.push(i));
    this.regions = members
      .map((members, group) => ({
        group,
        members,
        center: [0, 1].map((axis) => median(members.map((i) => map.points[2 * i + axis]))),
      }))
      .filter(({ members }) => members.length)
      .sort((a, b) => b.members.length - a.members.length);
    listen(this);
    connectSearch(this);
  }

  place(i) {
    return [this.map.points[2 * i], this.map.points[2 * i + 1]];
  }
  name(i) {
    return this.map.labels[i] || this.map.notes?.[i] || `${this.map.noun} ${i + 1}`;
  }
  stamped(numbers) {
    return [this.map.stamp, ...numbers].join("_");
  }

  // The numbers of `at` or `lasso`; none if they were meant for another layout.
  numbers(text) {
    const [stamp, ...rest] = (text ?? "").split("_");
    const numbers = rest.map(Number);
    return stamp === this.map.stamp && numbers.every(Number.isFinite) ? numbers : [];
  }

  // Take a scene from the host. With `at`, go there; otherwise go to whatever is new in it.
  show(scene, at) {
    const subject = (card) => String(this.pointsOf(card));
    const first = !this.scene;
    const before = subject(this.chosen);
    const hovered = this.card !== this.chosen && this.card;
    this.scene = scene;
    if (first) this.resize();
    this.restyle();
    this.apply({ find: scene.view.find ?? "", lasso: scene.view.lasso ?? "" }, scene.card);
    if (hovered && hovered.points[0] === scene.lingered?.point) {
      this.card = { ...hovered, quotes: scene.lingered.quotes };
      showCard(this);
    }
    this.canvas.ariaLabel = `${scene.title}. ${KEYS}`;
    const isNew = subject(this.chosen) !== before && !scene.stay;
    const target = this.numbers(at).length === 3 ? this.numbers(at) : isNew && this.viewOf(this.chosen);
    if (target && first) this.camera.set(...target);
    else if (target) this.camera.flyTo(...target);
    if (first) this.view.at = this.here();
  }

  recolored() {
    showLegend(this);
    showCard(this);
  }

  rested() {
    if (this.view.at === this.here()) return;
    this.view.at = this.here();
    this.host.moved();
  }

  // Where the camera is, or is flying to.
  here() {
    const { camera } = this;
    const [x, y, zoom] = camera.motion?.goal ?? [camera.x, camera.y, camera.zoom];
    return this.stamped([+x.toFixed(5), +y.toFixed(5), +zoom.toFixed(2)]);
  }

  cardOf(i) {
    const { nearest, cosines, n } = this.map;
    const k = (nearest?.length ?? 0) / n;
    const near = Array.from({ length: k }, (_, j) => [
      this.name(nearest[i * k + j]),
      nearest[i * k + j],
      cosines[i * k + j] / 100,
    ]);
    return { title: this.name(i), heading: this.map.heading, near, points: [i], arrows: [], quotes: [] };
  }

  // The points that a card is about. For a word that is not on the map, its nearest neighbor stands in.
  pointsOf(card) {
    if (!card) return [];
    const own = [...card.points, ...card.arrows.flat()];
    const neighbors = card.near.map(([, i]) => i).filter((i) => i >= 0);
    return own.length ? own : neighbors.slice(0, 1);
  }

  // A point is shown with most of its neighbors, and several points all together.
  viewOf(card) {
    const own = this.pointsOf(card).map((i) => this.place(i));
    if (own.length !== 1) return own.length && this.camera.around(own, 4 * this.street);
    const [x, y] = own[0];
    const offsets = card.near
      .filter(([, i]) => i >= 0)
      .map(([, i]) => this.place(i))
      .map(([px, py]) => [px - x, py - y]);
    const most = offsets
      .sort((a, b) => Math.hypot(...a) - Math.hypot(...b))
      .slice(0, 6)
      .flatMap(([dx, dy]) => [
        [dx, dy],
        [-dx, -dy],
      ]);
    return [x, y, Math.max(this.street, most.length && this.camera.around(most, 3 * this.street)[2])];
  }

  apply(changes, card) {
    const { map } = this;
    const { find, lasso } = Object.assign(this.view, changes);
    const numbers = this.numbers(lasso);
    if ("find" in changes) {
      const row =
        /^#\d+$/.test(find) && !map.labels.includes(find) ? +find.slice(1) : find ? map.labels.indexOf(find) : -1;
      const i = row < 0 && find ? map.labels.indexOf(find.toLowerCase()) : row;
      this.chosen = card ?? (i >= 0 && i < map.n ? this.cardOf(i) : null);
    }
    this.lasso = numbers.length >= 6 ? numbers.flatMap((x, k) => (k % 2 ? [] : [[x, numbers[k + 1]]])) : null;
    const inside = (_, i) =>
      this.lasso ? encloses(this.lasso, ...this.place(i)) : numbers.length === 1 && map.groups?.[i] === numbers[0];
    const has = new Uint8Array(numbers.length && map.n).map(inside);
    const points = [...has.keys()].filter((i) => has[i]);
    this.selected = points.length ? { has, points } : null;
    this.card = this.chosen;
    showCard(this);
    this.draw();
  }

  change(changes, fly = false) {
    this.apply(changes);
    const target = fly && this.viewOf(this.chosen);
    if (target) this.camera.flyTo(...target);
    this.root.querySelector(".panel").scrollTop = 0;
    this.view.at = this.here();
    this.host.changed();
  }

  pick(i, fly) {
    const label = this.map.labels[i];
    const longest = this.map.noun === "item" ? 220 : 60; // an item is known to other pages by its label
    const plain = label && label.length <= longest && this.map.labels.indexOf(label) === i;
    this.change({ find: plain ? label : `#${i}` }, fly);
  }

  hover(i) {
    const own = i === undefined || String(this.chosen?.points) === String(i);
    const shown = own ? this.card === this.chosen : String(this.card?.points) === String(i);
    if (shown || (this.camera.motion && i !== undefined)) return;
    const card = (this.card = own ? this.chosen : this.cardOf(i));
    if (!own) setTimeout(() => this.card === card && !this.camera.motion && this.host.lingered?.(i), LINGER);
    showCard(this);
    this.draw();
  }

  tap(px, py, reach) {
    const { point, group } = this.hit(px, py, reach) ?? {};
    if (group !== undefined) this.camera.flyTo(...this.viewOfGroup(group));
    else if (point !== undefined) this.pick(point, this.map.nearest || this.camera.zoom < this.street);
    else if (this.view.find) this.change({ find: "" });
    this.draw();
  }

  // A lasso keeps few corners, so that its link is short.
  select(corners) {
    const every = Math.ceil(corners.length / 32);
    const kept = corners
      .filter((_, k) => k % every === 0)
      .flat()
      .map((v) => +v.toFixed(4));
    this.change({ find: "", lasso: kept.length >= 6 ? this.stamped(kept) : "" });
  }

  viewOfGroup(group) {
    const {
      members,
      center: [x, y],
    } = this.regions.find((region) => region.group === group);
    const places = members
      .map((i) => this.place(i))
      .sort((a, b) => Math.hypot(a[0] - x, a[1] - y) - Math.hypot(b[0] - x, b[1] - y));
    return this.camera.around(places.slice(0, Math.ceil(places.length * 0.9)), 3 * this.street);
  }

  visit(group) {
    this.camera.flyTo(...this.viewOfGroup(group));
    this.change({ find: "", lasso: this.stamped([group]) });
  }
}

// Whether a ray from the point crosses the outline an odd number of times, as Atlas.inside asks.
function encloses(corners, x, y) {
  let odd = false;
  for (let k = 0; k < corners.length; k++) {
    const [x1, y1] = corners[k];
    const [x2, y2] = corners.at(k - 1);
    if (y1 > y !== y2 > y && x < ((x2 - x1) * (y - y1)) / (y2 - y1) + x1) odd = !odd;
  }
  return odd;
}
