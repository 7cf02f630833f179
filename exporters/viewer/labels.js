// Labels keep their size at any zoom. The most important come first, and none is drawn over another.

const MAX_LABELS = 160;
const MAX_TRIED = 400;
const LABEL_HEIGHT = 17;

let labels = []; // the boxes drawn last, each with its `node` or `community`
const fitted = new Map(); // measuring text is the slow part of a frame

const overlap = (one, other) => one.x < other.x + other.width && other.x < one.x + one.width
  && one.y < other.y + other.height && other.y < one.y + one.height;

function fitText(pen, text, font, room) {
  const key = `${font} ${room} ${text}`;
  if (!fitted.has(key)) {
    pen.font = `${font} system-ui, sans-serif`;
    const place = text.match(LAST_BRACKETS)?.[0] ?? "";
    const end = pen.measureText(place).width < room * 0.7 ? place : "";
    const letters = [...text.slice(0, text.length - end.length)];
    let shown = text;
    let { width } = pen.measureText(shown);
    for (let count = Math.min(letters.length - 1, Math.floor(letters.length * room / width)); width > room && count > 0; count -= 1) {
      shown = `${letters.slice(0, count).join("").trimEnd()}…${end}`;
      ({ width } = pen.measureText(shown));
    }
    fitted.set(key, { shown, width, font: `${font} system-ui, sans-serif` });
  }
  return fitted.get(key);
}

function wrap(text, letters) {
  const lines = [];
  for (const word of text.split(" ")) {
    if (lines.length && lines.at(-1).length + word.length < letters) lines.push(`${lines.pop()} ${word}`);
    else lines.push(word);
  }
  return lines;
}

function paintLabels(pen, view) {
  const { scale, width, height } = view;
  const radiusOf = (node) => (spotlight ? litRadius(node, scale) : node.size) * scale;
  const named = (spotlight ? spotlight.nodes.filter((node) => view.sees(node)) : openNodes(view).sort(bySize)).slice(0, MAX_TRIED);
  const dots = named.map((node) => {
    const [{ x, y }, reach] = [view.onScreen(node), radiusOf(node) * 0.75];
    return { x: x - reach, y: y - reach, width: 2 * reach, height: 2 * reach };
  });
  const isFree = (box) => box.x >= 0 && box.y >= 0 && box.x + box.width <= width && box.y + box.height <= height
    && !labels.some((other) => overlap(box, other));
  const measure = (...how) => fitText(pen, ...how);
  const within = (x, wide) => Math.max(0, Math.min(x - wide / 2, width - wide));

  function write(box, lines, color, backing, about) {
    labels.push({ ...box, ...about });
    pen.fillStyle = backing;
    pen.beginPath();
    pen.roundRect(box.x, box.y, box.width, box.height, 8);
    pen.fill();
    pen.fillStyle = color;
    lines.forEach(({ shown, font }, row) => {
      pen.font = font;
      pen.fillText(shown, box.x + box.width / 2, box.y + box.height / 2 + (row - (lines.length - 1) / 2) * 13 + 4);
    });
  }

  /** Below, above or beside, wherever it hides no node. Only a label that `mayCover` may cover one. */
  function nameNode(node, mayCover, chosen = false) {
    const [font, room] = chosen ? ["bold 13px", 260] : ["12px", spotlight ? 190 : 150];
    const line = measure(node.label, font, room);
    // A memory is named by a whole sentence, of which one line says little.
    const [first, ...rest] = line.shown === node.label ? [] : wrap(node.label, room / (chosen ? 7.6 : 6.6));
    const twoLines = rest.length > 0 && [first, rest.join(" ")].map((part) => measure(part, font, room));
    if (!(twoLines && placeName(node, twoLines, chosen, chosen))) placeName(node, [line], mayCover, chosen);
  }

  function placeName(node, lines, mayCover, chosen) {
    const [{ x, y }, gap] = [view.onScreen(node), radiusOf(node) + (chosen ? 6 : 1.5)];
    const wide = Math.max(...lines.map((line) => line.width)) + (chosen ? 16 : 8);
    const high = (chosen ? 21 : LABEL_HEIGHT) + 13 * (lines.length - 1);
    const places = [[within(x, wide), y + gap], [within(x, wide), y - gap - high], [x + gap, y - high / 2], [x - gap - wide, y - high / 2]]
      .map(([left, above]) => ({ x: left, y: above, width: wide, height: high })).filter(isFree);
    const box = places.find((place) => !dots.some((other) => overlap(place, other))) ?? (mayCover && places[0]);
    if (box) write(box, lines, chosen ? colors.paper : colors.ink, chosen ? colors.ink : `${colors.paper}c8`, { node });
    return Boolean(box);
  }

  /** On the rim. If the whole name has no room there, its first part may. */
  function nameOpenDisc(community) {
    const [{ x, y }, radius] = [view.onScreen(community), community.radius * scale];
    if (x < 0 || x > width || y < 0) return;
    const quiet = spotlight && community !== state.note?.community;
    const short = community.name.split(", ")[0];
    for (const [name, room] of [[community.name, 260], [short, 170], [short, 100]].slice(radius < 70 ? 1 : 0)) {
      const text = measure(name, "bold 12px", room);
      const box = { x: within(x, text.width + 16), y: Math.max(2, y - radius - 11), width: text.width + 16, height: 20 };
      if (isFree(box)) return write(box, [text], quiet ? colors.faint : "#fff", quiet ? `${colors.paper}c8` : community.color, { community });
    }
  }

  /** In the middle, in as many lines as there is room for. */
  function nameFoldedDisc(community) {
    const [{ x, y }, radius] = [view.onScreen(community), community.radius * scale];
    const [font, room] = [radius > 80 ? "bold 12px" : "11px", Math.max(radius > 28 ? 76 : 56, Math.round(radius / 8) * 13)];
    const parts = community.name.split(", ").flatMap((part) => wrap(part, room / 6.6));
    for (let count = Math.min(3, parts.length, Math.ceil(radius / 20)); count > 0; count -= 1) {
      const lines = parts.slice(0, count).map((part) => measure(part, font, room));
      const [wide, high] = [Math.max(...lines.map((one) => one.width)) + 10, lines.length * 13 + 5];
      const box = { x: x - wide / 2, y: y - high / 2, width: wide, height: high };
      if (isFree(box)) return write(box, lines, spotlight ? colors.faint : "#fff", spotlight ? `${colors.paper}c8` : community.color, { community });
    }
  }

  const nameDisc = (disc) => (view.isOpen(disc) ? nameOpenDisc(disc) : nameFoldedDisc(disc));
  const fewLit = spotlight && spotlight.nodes.length <= MAX_TRIED;
  labels = [];
  pen.save();
  pen.setTransform(pen.canvas.width / width, 0, 0, pen.canvas.height / height, 0, 0);
  pen.textAlign = "center";
  pen.textBaseline = "alphabetic";
  for (const node of spotlight?.ends ?? []) if (view.sees(node)) nameNode(node, true, true);
  if (!fewLit) view.discs.forEach(nameDisc);
  named.forEach((node, rank) => {
    if (labels.length >= MAX_LABELS || spotlight?.ends.includes(node)) return;
    if (!fewLit && (radiusOf(node) < 3.5 || (node.type === "attachment" && scale < 1.2))) return;
    nameNode(node, fewLit ? rank < 40 : node.community.shown.slice(0, scale < 0.6 ? 1 : 6).includes(node));
  });
  if (fewLit) {
    const touched = new Set(spotlight.nodes.map((node) => node.community));
    view.discs.filter((disc) => view.isOpen(disc) || touched.has(disc)).forEach(nameOpenDisc);
  }
  pen.restore();
}
