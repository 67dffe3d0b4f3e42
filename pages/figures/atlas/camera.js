// What part of the map is in view. The map lies within -1 to 1, and zoom 1 shows all of it.

const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

class Camera {
  x = 0;
  y = 0;
  zoom = 1;
  width = 1;
  height = 1;
  motion = null; // a function of the time that moves the camera, and says whether to go on

  constructor(map) {
    this.reach = [0, 1].map((axis) => map.points.reduce((most, v, i) => (i % 2 === axis && v > most ? v : most), 0.05));
    this.closest = Math.max(40, 3 * Math.sqrt(map.n));
    this.margin = clamp(1200 / Math.sqrt(map.n), 14, 55);
  }

  // Pixels for one unit of the map, at zoom 1 and now.
  get unit() {
    return Math.max(
      20,
      Math.min((this.width / 2 - this.margin) / this.reach[0], (this.height / 2 - this.margin) / this.reach[1]),
    );
  }
  get scale() {
    return this.unit * this.zoom;
  }

  toScreen(x, y) {
    return [this.width / 2 + (x - this.x) * this.scale, this.height / 2 - (y - this.y) * this.scale];
  }
  toMap(px, py) {
    return [this.x + (px - this.width / 2) / this.scale, this.y - (py - this.height / 2) / this.scale];
  }

  set(x, y, zoom) {
    [this.x, this.y, this.zoom] = [clamp(x, -1.2, 1.2), clamp(y, -1.2, 1.2), clamp(zoom, 0.7, this.closest)];
  }

  pan(dx, dy) {
    this.set(this.x - dx / this.scale, this.y + dy / this.scale, this.zoom);
  }

  // The place under (px, py) stays there.
  zoomBy(factor, px = this.width / 2, py = this.height / 2) {
    const [x, y] = this.toMap(px, py);
    const zoom = clamp(this.zoom * factor, 0.7, this.closest);
    const share = this.zoom / zoom;
    this.set(x + (this.x - x) * share, y + (this.y - y) * share, zoom);
  }

  // The same over a few frames. A wheel's notches add up.
  easeZoom(factor, px, py) {
    let last = performance.now();
    const motion = (now) => {
      const step = motion.left * (Math.abs(motion.left) < 0.004 ? 1 : 1 - Math.exp(-Math.max(now - last, 8) / 55));
      this.zoomBy(Math.exp(step), px, py);
      last = now;
      return (motion.left -= step) !== 0;
    };
    motion.left = Math.log(factor) + (this.motion?.left ?? 0);
    this.motion = motion;
  }

  // The view that holds all of these [x, y].
  around(places, most = this.closest) {
    const [xs, ys] = [0, 1].map((axis) => places.map((place) => place[axis]).sort((a, b) => a - b));
    const scale = Math.min(this.width / (xs.at(-1) - xs[0]), this.height / (ys.at(-1) - ys[0])) * 0.72;
    return [(xs[0] + xs.at(-1)) / 2, (ys[0] + ys.at(-1)) / 2, clamp(scale / this.unit, 1, most)];
  }

  // Rise, cross and descend. Ground is covered in proportion to height, so that speed looks even.
  flyTo(x, y, zoom) {
    const from = { x: this.x, y: this.y, zoom: this.zoom };
    const start = performance.now();
    const rise = Math.max(0, Math.hypot(x - from.x, y - from.y) * 0.6 - 1 / Math.min(zoom, from.zoom));
    const height = (t) => (1 / from.zoom) ** (1 - t) * (1 / zoom) ** t + rise * Math.sin(Math.PI * t) ** 2;
    const covered = (t) =>
      Array.from({ length: 40 }, (_, i) => height((t * (i + 0.5)) / 40) * t).reduce((a, b) => a + b);
    const climb = Math.abs(Math.log(height(0.5) * from.zoom)) + Math.abs(Math.log(height(0.5) * zoom));
    const time = matchMedia("(prefers-reduced-motion: reduce)").matches ? 1 : Math.min(400 + 220 * climb, 1400);
    this.motion = () => {
      const linear = Math.min((performance.now() - start) / time, 1);
      const t = (1 - Math.cos(Math.PI * linear)) / 2;
      const share = covered(t) / covered(1);
      this.set(from.x + (x - from.x) * share, from.y + (y - from.y) * share, 1 / height(t));
      return linear < 1;
    };
    this.motion.goal = [x, y, zoom];
  }
}
