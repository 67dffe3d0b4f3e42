// The canvas: its size, its colors, and when it is painted. Atlas adds what a visitor can do.

class Display {
  lateFrames = 0; // in a row. After three, a dense screen is drawn coarsely until the map rests.

  constructor(root, map) {
    Object.assign(this, { root, map, canvas: root.querySelector("canvas"), camera: new Camera(map) });
    this.observer = new ResizeObserver(() => this.scene && this.resize());
    this.observer.observe(this.canvas);
    document.fonts.ready.then(() => this.scene && this.restyle(true));
  }

  close() {
    this.observer.disconnect();
    clearTimeout(this.resting);
    cancelAnimationFrame(this.frame);
    this.scene = null;
  }

  restyle(anew = false) {
    const theme = readTheme(this.root, this.canvas);
    const { shading } = this.scene;
    const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);
    if (anew || !same(theme, this.theme)) this.labels = new Labels(this.map, theme);
    if (!same([theme, shading], [this.theme, this.shading])) {
      Object.assign(this, { theme, shading, colors: coloring(this.map, shading, theme) });
      this.land = this.map.n > 500 && makeLand(this.map, this.colors);
      this.recolored();
    }
    this.draw();
  }

  resize() {
    const { canvas, camera } = this;
    const { left, top, width, height } = canvas.getBoundingClientRect();
    if (!width || !height) return;
    Object.assign(camera, { width, height });
    this.covered = [...this.root.querySelectorAll(".search input, .tools, .saves")]
      .map((control) => control.getBoundingClientRect())
      .map((box) => [box.x - left + box.width / 2, box.y - top + box.height / 2, box.width + 4, box.height + 4]);
    if (!this.theme) return;
    this.restyle();
    this.paint();
  }

  draw() {
    this.frame ||= requestAnimationFrame((now) => {
      this.frame = 0;
      if (this.camera.motion?.(now)) this.draw();
      else this.camera.motion = null;
      this.paint();
      requestAnimationFrame((next) => {
        if (this.lateFrames < 3) this.lateFrames = next - now > 26 ? this.lateFrames + 1 : 0;
      });
      clearTimeout(this.resting);
      this.resting = setTimeout(() => this.rest(), 150);
    });
  }

  rest() {
    const coarse = this.lateFrames >= 3;
    this.lateFrames = 0;
    if (coarse) this.paint();
    this.rested();
  }

  paint() {
    if (!this.covered || !this.scene) return;
    const {
      canvas,
      camera: { width, height, zoom },
    } = this;
    const context = canvas.getContext("2d");
    const ratio = this.lateFrames >= 3 ? 1 : Math.min(devicePixelRatio, 2);
    const [across, down] = [width * ratio, height * ratio].map(Math.round);
    if (this.image?.width !== across || this.image.height !== down) {
      [canvas.width, canvas.height, this.image] = [across, down, new ImageData(across, down)];
    }
    const inset = this.land && zoom >= REGION_ZOOM && height > 400 ? [width - 56, height - 98, 92, 92] : null;
    this.marks = marksOf(this, inset ? [...this.covered, inset] : this.covered);
    paint(context, this.image, this, this.marks, ratio);
    if (inset) paintInset(context, this, inset);
    if (this.canvas.matches(":focus-visible")) {
      // the keyboard's pointer
      paintMarks(
        context,
        [{ path: circle([width / 2, height / 2], 10), stroke: this.theme.ink, width: 1.5 }],
        this.theme,
      );
    }
  }

  // The label or else the nearest point at a place on the screen, as {point} or {group}.
  hit(px, py, reach) {
    let found = this.marks?.findLast(
      (mark) => mark.w && Math.abs(mark.x - px) < mark.w / 2 && Math.abs(mark.y - py) < mark.size / 2,
    );
    let least = (reach + dotRadius(this)) ** 2;
    if (!found)
      eachDot(this, (point, x, y) => {
        if ((x - px) ** 2 + (y - py) ** 2 <= least) [least, found] = [(x - px) ** 2 + (y - py) ** 2, { point }];
      });
    return found;
  }
}
