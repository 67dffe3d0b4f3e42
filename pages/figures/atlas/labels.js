// Which labels show at which scale. They are chosen for the whole map, a step of zoom at a time,
// earlier points first. So panning never changes them, and zooming in only adds to them.

const STEPS = 4; // for each doubling of the scale
const LETTERS = 30;

function shorten(text) {
  return text.length <= LETTERS
    ? text
    : `${text
        .slice(0, LETTERS - 1)
        .toWellFormed()
        .trimEnd()}…`;
}

const fontOf = (theme, size, weight = 400) => `${weight} ${size}px ${theme.family}`;

function textWidth(text, font) {
  probe.font = font;
  return probe.measureText(text).width;
}

class Labels {
  step = -1;
  widest = 0;
  letters = new Map();
  shown = []; // in the order of their steps

  constructor(map, theme) {
    this.map = map;
    this.font = fontOf(theme, theme.size);
    this.height = theme.size * 1.25;
    this.lift = theme.size * 0.6 + (map.n > 500 ? 2.5 : 4.5); // from a point to its label's center
    this.from = new Uint8Array(map.n).fill(255); // the step from which each label shows
    this.sides = new Int8Array(map.n); // 1 above, -1 below
    this.widths = new Float32Array(map.n);
  }

  // Letter by letter, since measuring 100,000 words would take a second.
  width(i) {
    if (this.widths[i]) return this.widths[i];
    for (const letter of shorten(this.map.labels[i])) {
      if (!this.letters.has(letter)) this.letters.set(letter, textWidth(letter, this.font));
      this.widths[i] += this.letters.get(letter);
    }
    return this.widths[i];
  }

  // The step for a scale. Label i shows if from[i] is no greater.
  at(scale) {
    const step = Math.max(0, Math.floor(Math.log2(scale / 20) * STEPS));
    while (this.step < step) this.#add(20 * 2 ** (++this.step / STEPS));
    return step;
  }

  // Each point without a label tries for one above it, and then below.
  #add(scale) {
    const { n, points, labels } = this.map;
    const { widths, from, sides } = this;
    const gap = n > 500 ? 11 : 6;
    const tall = this.height * (n > 500 ? 1.2 : 1);
    const wide = 8 * this.height;
    // From afar only the first few compete, or rare words would fill every gap.
    const count = n > 500 ? Math.min(n, Math.ceil((scale / 17) ** 2 * (1 + scale / 2000))) : n;

    // The labels so far, in a hash table of grid cells with a linked list for each.
    const size = 2 ** Math.ceil(Math.log2(2 * count));
    const heads = new Int32Array(size).fill(-1);
    const next = new Int32Array(count);
    const column = (i) => Math.floor((points[2 * i] * scale) / wide);
    const row = (i) => Math.floor((points[2 * i + 1] * scale) / (tall + 2 * this.lift));
    const cell = (c, r) => (Math.imul(c, 7919) + r) & (size - 1);
    const put = (i) => {
      const at = cell(column(i), row(i));
      next[i] = heads[at];
      heads[at] = i;
    };

    // Two labels also collide if they are on the wrong sides of each other: zooming would join them.
    const collides = (i, side) => {
      const c = column(i);
      const r = row(i);
      const span = Math.ceil((widths[i] / 2 + this.widest / 2 + gap) / wide);
      for (let dc = -span; dc <= span; dc++)
        for (let dr = -1; dr <= 1; dr++) {
          for (let j = heads[cell(c + dc, r + dr)]; j >= 0; j = next[j]) {
            const dx = (points[2 * i] - points[2 * j]) * scale;
            const dy = (points[2 * i + 1] - points[2 * j + 1]) * scale;
            const apart = (dy + (side - sides[j]) * this.lift) * (Math.sign(dy) || side);
            if (apart < tall && Math.abs(dx) < (widths[i] + widths[j]) / 2 + gap) return true;
          }
        }
      return false;
    };

    this.shown.forEach(put);
    for (let i = 0; i < count; i++) {
      if (from[i] !== 255 || !labels[i] || !this.width(i)) continue;
      sides[i] = !collides(i, 1) ? 1 : !collides(i, -1) ? -1 : 0;
      if (!sides[i]) continue;
      from[i] = this.step;
      this.widest = Math.max(this.widest, widths[i]);
      this.shown.push(i);
      put(i);
    }
  }
}

// Boxes [x, y, width, height] about their centers, for the few labels that are placed in each frame.
class Room {
  boxes = [];
  constructor(width, height) {
    Object.assign(this, { width, height });
  }

  isFree([x, y, w, h]) {
    return !this.boxes.some((box) => 2 * Math.abs(box[0] - x) < box[2] + w && 2 * Math.abs(box[1] - y) < box[3] + h);
  }

  // The center of the nearest free box around a point, which is then taken.
  take(x, y, w, h, reach) {
    for (let gap = 6; gap <= reach; gap += 14) {
      for (const [dx, dy] of [
        [0, -1],
        [0, 1],
        [1, 0],
        [-1, 0],
        [0.8, -1],
        [-0.8, 1],
        [-0.8, -1],
        [0.8, 1],
      ]) {
        const box = [
          clamp(x + dx * (w / 2 + gap), w / 2, this.width - w / 2),
          clamp(y + dy * (h / 2 + gap), h / 2, this.height - h / 2),
          w,
          h,
        ];
        if (this.isFree(box)) return (this.boxes.push(box), box);
      }
    }
  }
}
