// Which labels show at which scale. They are chosen for the whole map, a step of zoom at a time,
// earlier points first. So panning never changes them, and zooming in only adds to them.

const STEPS = 4; // for each doubling of the scale
const LETTERS = 30;

function shorten(text) {
  return text.length <= LETTERS ? text : `${text.slice(0, LETTERS - 1).toWellFormed().trimEnd()}…`;
}

const fontOf = (theme, size, weight = 400) => `${weight} ${size}px ${theme.family}`;

function textWidth(text, font) {
  probe.font = font;
  return probe.measureText(text).width;
}

class Labels {
  constructor(map, theme) {
    Object.assign(this, { map, font: fontOf(theme, theme.size), height: theme.size * 1.25, step: -1, letters: new Map() });
    this.from = new Uint8Array(map.n).fill(255); // the step from which each label shows
    this.widths = new Float32Array(map.n);
    this.shown = [];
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

  #add(scale) {
    const { n, points, labels } = this.map, { widths, from } = this, air = n > 500 ? 1.35 : 1;
    const gap = 9 * air, tall = this.height * air, wide = 12 * this.height;
    // From afar only the first few compete, or rare words would fill every gap.
    const count = n > 500 ? Math.min(n, Math.ceil((scale / 17) ** 2 * (1 + scale / 2000))) : n;
    const size = 2 ** Math.ceil(Math.log2(2 * count)), heads = new Int32Array(size).fill(-1), next = new Int32Array(count);
    const column = (i) => Math.floor((points[2 * i] * scale) / wide), row = (i) => Math.floor((points[2 * i + 1] * scale) / tall);
    const cell = (c, r) => (Math.imul(c, 7919) + r) & (size - 1);
    const put = (i) => { const at = cell(column(i), row(i)); next[i] = heads[at]; heads[at] = i; };
    const collides = (i) => {
      const c = column(i), r = row(i), span = Math.ceil((widths[i] / 2 + this.widest / 2 + gap) / wide);
      for (let dc = -span; dc <= span; dc++) for (let dr = -1; dr <= 1; dr++) {
        for (let j = heads[cell(c + dc, r + dr)]; j >= 0; j = next[j]) {
          const dx = Math.abs(points[2 * i] - points[2 * j]) * scale, dy = Math.abs(points[2 * i + 1] - points[2 * j + 1]) * scale;
          if (dy < tall && dx < (widths[i] + widths[j]) / 2 + gap) return true;
        }
      }
      return false;
    };
    this.widest ??= 0;
    this.shown.forEach(put);
    for (let i = 0; i < count; i++) {
      if (from[i] !== 255 || !labels[i] || !this.width(i) || collides(i)) continue;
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
  constructor(width, height) { Object.assign(this, { width, height }); }

  isFree([x, y, w, h]) {
    return !this.boxes.some((box) => 2 * Math.abs(box[0] - x) < box[2] + w && 2 * Math.abs(box[1] - y) < box[3] + h);
  }

  // The center of the nearest free box around a point, which is then taken.
  take(x, y, w, h, reach) {
    for (let gap = 6; gap <= reach; gap += 14) {
      for (const [dx, dy] of [[0, -1], [0, 1], [1, 0], [-1, 0], [0.8, -1], [-0.8, 1], [-0.8, -1], [0.8, 1]]) {
        const box = [clamp(x + dx * (w / 2 + gap), w / 2, this.width - w / 2), clamp(y + dy * (h / 2 + gap), h / 2, this.height - h / 2), w, h];
        if (this.isFree(box)) return this.boxes.push(box), box;
      }
    }
  }
}
