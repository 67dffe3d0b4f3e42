// Explains the glossary's terms wherever they are on the screen. The first use of each in a
// finding, caption or label is underlined, and shows its meaning when pointed at or tapped. Help
// lists them all, which also serves the keyboard. Streamlit's elements are read, never changed.
if (!window.semanticsGlossary) {
  window.semanticsGlossary = true;
  const terms = GLOSSARY.map(([names, meaning]) => ({ names, meaning }));
  const byName = new Map(terms.flatMap((term) => term.names.map((name) => [name.toLowerCase(), term])));
  const longestFirst = [...byName.keys()].sort((a, b) => b.length - a.length);
  const escaped = longestFirst.map((name) => name.replace(/[.*+?^$()[\]{}|\\]/g, "\\$&"));
  const pattern = new RegExp(`(^|[^\\p{L}\\d])(${escaped.join("|")})s?(?![\\p{L}\\d]|-\\d)`, "giu");

  const UNDERLINED = ".st-key-finding, [data-testid=stCaptionContainer], [data-testid=stWidgetLabel], [data-testid=stAlert]";
  // The visitor's own words are in bold, in lists of quotations, or in rankings.
  const SKIPPED = "script, style, code, li, .katex, .manual, .st-key-siblings, .st-key-finding strong, [class*=st-key-ranking-]";
  let marks = [];
  let present = new Set();

  function* textNodes(root) {
    for (const node of (root.shadowRoot ?? root).childNodes) {
      if (node.nodeType === Node.TEXT_NODE) yield node;
      else if (node.matches && !node.matches(SKIPPED)) yield* textNodes(node);
    }
  }

  const scan = () => {
    const underlined = new Map();
    present = new Set();
    for (const root of document.querySelectorAll("[data-testid=stMainBlockContainer], [data-testid=stPopoverBody]:not(:has(.terms))")) {
      for (const node of textNodes(root)) {
        for (const match of node.data.matchAll(pattern)) {
          const term = byName.get(match[2].toLowerCase());
          if (!term || node.parentElement?.checkVisibility?.() === false) continue;
          present.add(term);
          if (underlined.has(term) || !node.parentElement?.closest(UNDERLINED)) continue;
          const range = new Range();
          range.setStart(node, match.index + match[1].length);
          range.setEnd(node, match.index + match[0].length);
          underlined.set(term, range);
        }
      }
    }
    marks = [...underlined];
    CSS.highlights?.set("term", new Highlight(...underlined.values()));
  };

  const element = (tag, textContent) => Object.assign(document.createElement(tag), { textContent });
  const entry = (term) => [element("dt", term.names[0]), element("dd", term.meaning)];
  const fillHelp = () => {
    const list = document.querySelector("dl.terms:empty");
    if (!list) return;
    scan();
    list.append(...terms.filter((term) => present.has(term)).flatMap(entry));
  };

  const tip = Object.assign(element("dl", ""), { className: "term-tip", hidden: true });
  document.body.append(tip);
  const explain = ({ clientX: x, clientY: y, target }) => {
    const holds = (box) => x >= box.left && x <= box.right && y >= box.top && y <= box.bottom;
    const mark = marks.find(([, range]) => target.contains(range.startContainer) && [...range.getClientRects()].some(holds));
    tip.hidden = !mark;
    if (!mark) return;
    tip.replaceChildren(...entry(mark[0]));
    tip.style.left = `${Math.max(8, Math.min(x - 20, innerWidth - tip.offsetWidth - 8))}px`;
    tip.style.top = `${y + 16 + tip.offsetHeight > innerHeight ? y - 16 - tip.offsetHeight : y + 16}px`;
  };
  for (const type of ["pointermove", "pointerdown"]) document.addEventListener(type, explain, true);
  for (const type of ["keydown", "scroll"]) document.addEventListener(type, () => (tip.hidden = true), true);

  let waiting;
  new MutationObserver(() => {
    fillHelp();
    clearTimeout(waiting);
    waiting = setTimeout(scan, 250);
  }).observe(document.body, { childList: true, characterData: true, subtree: true });
}
