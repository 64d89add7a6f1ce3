/** The little of PIXI 7 that drawings need, on a 2D canvas. As in PIXI, a destroyed object cannot be used again. */

/** PIXI 7 takes a colour as a number or as a hex string, and keeps it as a number. */
const number = colour => (typeof colour === "string" ? Number.parseInt(colour.slice(1), 16) : colour);
const css = (colour, alpha = 1) => `rgb(${colour >> 16} ${(colour >> 8) & 255} ${colour & 255} / ${alpha})`;

class Point {
  constructor(value) {
    this.set(value);
  }
  set(x, y = x) {
    Object.assign(this, { x, y });
  }
}

export class Container {
  children = [];
  position = new Point(0);
  scale = new Point(1);
  destroyed = false;
  zIndex = 0;

  addChild(...children) {
    if ([this, ...children].some(object => object.destroyed)) throw new TypeError("A destroyed object was used");
    for (const child of children) child.parent = this;
    this.children.push(...children);
    return children[0];
  }

  destroy({ children = false } = {}) {
    if (this.destroyed) throw new TypeError("An object was destroyed twice");
    if (children) for (const child of [...this.children]) child.destroy({ children });
    this.parent?.children.splice(this.parent.children.indexOf(this), 1);
    this.destroyed = true;
  }

  paint(context) {
    context.save();
    context.translate(this.position.x, this.position.y);
    context.scale(this.scale.x, this.scale.y);
    this.paintSelf?.(context);
    for (const child of this.children.toSorted((a, b) => a.zIndex - b.zIndex)) child.paint(context);
    context.restore();
  }
}

export class Graphics extends Container {
  shapes = [];

  lineStyle(width, colour, alpha) {
    return Object.assign(this, { line: { width, colour: number(colour), alpha } });
  }
  beginFill(colour, alpha) {
    return Object.assign(this, { fill: { colour: number(colour), alpha } });
  }
  endFill() {
    return Object.assign(this, { fill: null });
  }
  moveTo(x, y) {
    return Object.assign(this, { pen: [x, y] });
  }
  lineTo(x, y) {
    return this.#add("line", [...this.pen, x, y]).moveTo(x, y);
  }
  drawPolygon(points) {
    return this.#add("polygon", points);
  }
  drawCircle(x, y, radius) {
    return this.drawEllipse(x, y, radius, radius);
  }
  drawEllipse(x, y, radiusX, radiusY) {
    return this.#add("ellipse", [x, y, radiusX, radiusY, 0, 0, 2 * Math.PI]);
  }
  drawRect(...box) {
    return this.#add("rect", box);
  }
  drawRoundedRect(...box) {
    return this.#add("roundRect", box);
  }

  #add(kind, numbers) {
    if (!numbers.every(Number.isFinite)) throw new TypeError(`A ${kind} was drawn at ${numbers}`);
    this.shapes.push({ kind, numbers, line: this.line, fill: this.fill });
    return this;
  }

  paintSelf(context) {
    for (const { kind, numbers, line, fill } of this.shapes) {
      context.beginPath();
      if (kind in context) context[kind](...numbers);
      else for (let i = 0; i < numbers.length; i += 2) context.lineTo(numbers[i], numbers[i + 1]);
      if (kind === "polygon") context.closePath();
      if (fill) Object.assign(context, { fillStyle: css(fill.colour, fill.alpha) }).fill();
      if (line?.width)
        Object.assign(context, { strokeStyle: css(line.colour, line.alpha), lineWidth: line.width }).stroke();
    }
  }
}

const ruler = new OffscreenCanvas(1, 1).getContext("2d");

export class Text extends Container {
  anchor = new Point(0);

  constructor(text, style) {
    super();
    Object.assign(this, { text, style, font: `${style.fontSize}px ${style.fontFamily}`, lines: text.split("\n") });
    ruler.font = this.font;
    this.width = Math.max(...this.lines.map(line => ruler.measureText(line).width));
    this.height = this.lines.length * style.fontSize * 1.15;
  }

  paintSelf(context) {
    Object.assign(context, {
      font: this.font,
      fillStyle: css(this.style.fill),
      textAlign: "center",
      textBaseline: "middle",
    });
    this.lines.forEach((line, index) => {
      context.fillText(
        line,
        (0.5 - this.anchor.x) * this.width,
        ((index + 0.5) / this.lines.length - this.anchor.y) * this.height,
      );
    });
  }
}
