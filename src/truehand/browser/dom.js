// Runs inside a frame. It is one expression, whose value is the functions that dom.py calls.
(() => {
  // Keys outlive a call but not the document, so a key never comes to mean another element.
  const known = (window[Symbol.for("truehand")] ??= {
    prefix: Math.random().toString(36).slice(2), keys: new WeakMap(), elements: new Map(),
  });
  const keyOf = (element) => {
    if (!known.keys.has(element)) {
      const key = `${known.prefix}.${known.elements.size}`;
      known.keys.set(element, key);
      known.elements.set(key, new WeakRef(element));
    }
    return known.keys.get(element);
  };
  const byKey = (key) => {
    const element = known.elements.get(key)?.deref();
    if (!element?.isConnected) throw new Error("the element is detached");
    return element;
  };

  // The tree as it is drawn: through open shadow roots and their slots.
  const parentOf = (node) => node.assignedSlot ?? node.parentElement ?? node.parentNode?.host ?? null;
  const childrenOf = (node) => {
    const slotted = node instanceof HTMLSlotElement ? node.assignedNodes() : [];
    return slotted.length ? slotted : [...(node.shadowRoot ?? node).childNodes];
  };
  const lineage = (element) => {
    const line = [];
    for (let each = element; each; each = parentOf(each)) line.push(each);
    return line;
  };
  const everything = (root = document.documentElement, found = []) => {
    if (root) found.push(root);
    for (const child of root ? childrenOf(root) : []) if (child instanceof Element) everything(child, found);
    return found;
  };
  const focused = () => {
    let element = document.activeElement;
    while (element?.shadowRoot?.activeElement) element = element.shadowRoot.activeElement;
    return element;
  };
  const elementAt = (x, y) => {
    let element = document.elementFromPoint(x, y);
    for (let inner; (inner = element?.shadowRoot?.elementFromPoint(x, y)) && inner !== element; ) element = inner;
    return element;
  };
  const shows = (element) =>
    element.checkVisibility({ visibilityProperty: true }) &&
    [...element.getClientRects()].some((rect) => rect.width && rect.height);

  const squeezed = (text) => (text ?? "").replace(/\s+/g, " ").trim();
  const isClosed = (element) => element.localName === "details" && !element.open;
  const isStruck = (style) => style.textDecorationLine.includes("line-through");
  // `struck` says whether an element around it is struck out. Where it is not given, no text is marked.
  const drawnText = (node, withPictures, struck) => {
    if (node.nodeType === Node.TEXT_NODE) {
      const style = getComputedStyle(parentOf(node));
      if (style.visibility !== "visible") return "";
      const data = struck ? node.data.replace(/\S(.*\S)?/s, "~~$&~~") : node.data;
      // Spaces that the page keeps are held as U+0001 until the others have been collapsed.
      return /^pre(-wrap)?$/.test(style.whiteSpace) ? data.replaceAll(" ", "\x01") : data.replace(/\s+/g, " ");
    }
    if (!(node instanceof Element) || node.matches("script, style, noscript, select, textarea, iframe")) return "";
    const style = getComputedStyle(node);
    const { display } = style;
    if (display !== "contents" && !node.checkVisibility()) return "";
    if (node.localName === "br") return "\n";
    const picture = withPictures && node.matches("img, svg, [aria-label]") &&
      (node.getAttribute("aria-label") ?? node.getAttribute("alt") ?? node.querySelector("title")?.textContent);
    if (picture && node !== withPictures) return ` ${picture} `;
    const strikes = struck === false ? isStruck(style) : struck;
    const drawn = childrenOf(node).filter((child) => !isClosed(node) || child.localName === "summary");
    const inner = drawn.map((child) => drawnText(child, withPictures, strikes)).join("");
    // A note's mark would else read as one more digit.
    if (node.localName === "sup" && struck !== undefined && /^\d/.test(inner)) return `^${inner}`;
    if (node.localName === "button" && display.startsWith("inline")) return ` ${inner} `;
    if (display === "table-cell") return `${inner}\t`;
    return /^(inline|contents|ruby)/.test(display) ? inner : `\n${inner}\n`;
  };
  const textOf = (element) =>
    drawnText(element, null, lineage(element).some((each) => isStruck(getComputedStyle(each))))
      .replace(/ +/g, " ").replace(/[ \t]*\n\s*/g, "\n").trim().replaceAll("\x01", " ");

  // Whether they are drawn or not.
  const wordsIn = (node) => {
    if (node.nodeType === Node.TEXT_NODE) return node.data;
    const hasWords = node instanceof Element && !node.matches("script, style, select, textarea");
    return hasWords ? childrenOf(node).map(wordsIn).join(" ") : "";
  };

  const INPUT_ROLES = {
    button: "button", submit: "button", reset: "button", image: "button", file: "button", color: "button",
    checkbox: "checkbox", radio: "radio", range: "slider", number: "spinbutton", search: "searchbox",
  };
  const TAG_ROLES = { button: "button", summary: "button", select: "combobox", textarea: "textbox", option: "option" };
  const CONTROL = new RegExp(
    "^(button|link|checkbox|radio|switch|tab|option|treeitem|slider|menuitem(checkbox|radio)?" +
      "|textbox|searchbox|spinbutton|combobox)$",
  );
  const isInput = (element) => element instanceof HTMLInputElement;
  const isEditor = (element) => element.isContentEditable && !element.parentElement?.isContentEditable;
  const controlRole = (element) => {
    const given = element.getAttribute("role")?.trim().split(/\s+/)[0].toLowerCase();
    if (CONTROL.test(given)) return given;
    if (isInput(element)) return INPUT_ROLES[element.type] ?? "textbox";
    if (isEditor(element)) return "textbox";
    if (element.matches("a[href], area[href]")) return "link";
    return Object.hasOwn(TAG_ROLES, element.localName) ? TAG_ROLES[element.localName] : null;
  };
  const holdsText = (element) =>
    element.isContentEditable || element instanceof HTMLTextAreaElement ||
    (isInput(element) && (!/^(button|checkbox|radio)/.test(INPUT_ROLES[element.type]) || element.type === "color"));
  const isPassword = (element) =>
    isInput(element) && (element.type === "password" || /password/.test(element.autocomplete));
  // What a click on the element would set off.
  const controlOf = (element) => {
    const around = lineage(element).find((each) => controlRole(each) || each.matches("label"));
    const control = around?.matches("label") ? around.control : around;
    if (control || element.textContent.trim()) return control ?? element;
    // A bare icon goes by the name of what is close around it.
    return lineage(element).slice(0, 4).find((each) => each.matches("[aria-label], [title], [alt], [onclick]:not(body)")) ?? element;
  };
  const captionOf = (element) => {
    if (isInput(element)) {
      const isButton = /^(button|submit|reset|image)$/.test(element.type);
      return isButton ? element.alt || element.value || (element.type === "reset" ? "Reset" : "Submit") : "";
    }
    if (holdsText(element)) return "";
    // A style sheet may write a button's only word.
    const styled = (part) => /^"(.*\p{L}{2}.*)"$/u.exec(getComputedStyle(element, part).content)?.[1] ?? "";
    const text = drawnText(element, element).replaceAll("\x01", " ");
    return squeezed(`${styled("::before")} ${text} ${styled("::after")}`);
  };
  const nameOf = (element) => {
    const labels = (list) => [...(list ?? [])].map((label) => drawnText(label) || wordsIn(label)).join(" ");
    const ids = element.getAttribute("aria-labelledby")?.split(/\s+/) ?? [];
    const referred = ids.map((id) => element.getRootNode().getElementById(id)).filter(Boolean);
    return [
      labels(referred), element.getAttribute("aria-label"), labels(element.labels), captionOf(element),
      ...["alt", "title", "placeholder"].map((attribute) => element.getAttribute(attribute)),
    ].map(squeezed).find(Boolean) ?? "";
  };
  // An editor's text, with one line for each block. innerText would put an empty line between paragraphs.
  const linesOf = (editor) => {
    let text = "";
    const endLine = () => { text += text && !text.endsWith("\n") ? "\n" : ""; };
    const add = (node) => {
      if (node.nodeType === Node.TEXT_NODE) {
        const keepsSpaces = /^(pre|break)/.test(getComputedStyle(node.parentElement).whiteSpace);
        const data = keepsSpaces ? node.data : node.data.replace(/[ \t\n]+/g, " ");
        text += keepsSpaces || /[^\n]$/.test(text.slice(-1)) ? data : data.replace(/^ /, "");
      } else if (node.localName === "br") text += "\n";
      else if (node instanceof Element) {
        const { display } = getComputedStyle(node);
        const isBlock = !/^(inline|contents|none)/.test(display);
        if (isBlock) endLine();
        if (display !== "none") node.childNodes.forEach(add);
        if (isBlock) endLine();
      }
    };
    editor.childNodes.forEach(add);
    return text;
  };
  const valueOf = (element) => {
    if (element instanceof HTMLSelectElement) return [...element.selectedOptions].map((each) => each.label).join(", ");
    if (element.isContentEditable) return linesOf(element).replace(/\n$/, "").replaceAll("\xa0", " ");
    if (isInput(element) && element.type === "file") return [...element.files].map((file) => file.name).join(", ");
    if (holdsText(element)) return element.value;
    return element.getAttribute("aria-valuenow") ?? (controlRole(element) === "combobox" ? captionOf(element) : null);
  };
  const statesOf = (element) => {
    const aria = (name) => element.getAttribute(`aria-${name}`);
    const states = {
      focused: focused() === element,
      disabled: element.matches(":disabled") || aria("disabled") === "true",
      checked: element.checked === true || aria("checked") === "true" || aria("pressed") === "true",
      selected: element.selected === true || aria("selected") === "true",
      expanded: aria("expanded") === "true",
      collapsed: aria("expanded") === "false",
      editable: holdsText(element) && !element.readOnly,
      multiline: element.isContentEditable || element instanceof HTMLTextAreaElement,
      password: isPassword(element),
    };
    return Object.keys(states).filter((state) => states[state]);
  };
  // Counted once for each parent: a list may have fifty thousand rows.
  const places = new Map();
  const placeOf = (element) => {
    if (!places.has(element)) {
      let count = 0;
      for (let each = element.parentNode.firstElementChild; each; each = each.nextElementSibling) {
        if (each.localName === element.localName) places.set(each, ++count);
      }
      if (count === 1) places.set(element, 0);
    }
    return places.get(element) ? `:nth-of-type(${places.get(element)})` : "";
  };
  const selectorOf = (element) => {
    const root = element.getRootNode();
    const steps = [];
    for (let each = element; each; each = each.parentElement) {
      const name = each.getAttribute("name");
      const id = each.getAttribute("id");
      const own = [id && `#${CSS.escape(id)}`, name && `${CSS.escape(each.localName)}[name="${CSS.escape(name)}"]`];
      const unique = own.find((selector) => selector && root.querySelectorAll(selector).length === 1);
      steps.unshift(unique ?? CSS.escape(each.localName) + placeOf(each));
      if (unique || each === document.body) break;
    }
    return (root.host ? `${selectorOf(root.host)} ` : "") + steps.join(" > ");
  };
  // Of a link that wraps, the first line.
  const rectOf = (element) => {
    const rect = [...element.getClientRects()].find((each) => each.width && each.height);
    return rect ? [rect.x, rect.y, rect.width, rect.height] : [0, 0, 0, 0];
  };
  const describe = (element) => {
    const control = controlOf(element);
    return {
      key: keyOf(element),
      role: controlRole(control) ?? (control.matches("img, svg") ? "img" : "text"),
      name: nameOf(control).slice(0, 300),
      caption: captionOf(control).slice(0, 300),
      description: squeezed(control.getAttribute("title")).slice(0, 300),
      value: isPassword(control) ? null : valueOf(control),
      states: statesOf(control),
      selector: selectorOf(element),
      rect: rectOf(element),
      shows: shows(element),
      input_type: isInput(control) ? control.type : control instanceof HTMLSelectElement ? "select" : "",
    };
  };
  const MOST = 300;
  const showingFirst = (elements) => [...elements.filter(shows), ...elements.filter((each) => !shows(each))];
  const MOST_NAMED = 30;
  const MOST_HINTS = 100;
  const LONGEST_FOLDED = 10000;
  const LONGEST_TEXT = 1000;

  // Candidates for a name: whatever holds all of its words. Python's matcher decides among them.
  const holderOf = (words) => (text) => {
    if (!text) return false;
    // Upper case first, which turns ß into ss as Python's casefold does.
    const folded = /[^\0-\x7f]/.test(text)
      ? text.normalize("NFKC").replace(/\p{Cf}/gu, "").toUpperCase().toLowerCase().replaceAll("ς", "σ")
      : text.toLowerCase();
    return words.every((word) => folded.includes(word));
  };
  const rootsBelow = (root) => {
    const found = [root];
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_ELEMENT);
    for (let each; (each = walker.nextNode()); ) if (each.shadowRoot) found.push(...rootsBelow(each.shadowRoot));
    return found;
  };
  // The innermost elements whose text holds the words. A branch that lacks them is never entered.
  const addShowing = (parent, holds, found) => {
    const count = found.length;
    for (let each = parent.firstElementChild; each; each = each.nextElementSibling) {
      if (holds(each.textContent) && !each.matches("head, script, style")) addShowing(each, holds, found);
    }
    const own = parent instanceof ShadowRoot ? parent.host : parent;
    const itsText = () => [...parent.childNodes].map((child) => (child.nodeType === Node.TEXT_NODE ? child.data : " ")).join("");
    if (own instanceof Element && (found.length === count ? holds(parent.textContent) : holds(itsText()))) found.push(own);
  };
  const NAMING = ["aria-label", "alt", "title", "placeholder"];
  const named = (words) => {
    const holds = holderOf(words);
    const found = [];
    for (const root of rootsBelow(document)) {
      addShowing(root, holds, found);
      for (const each of root.querySelectorAll(`input, [aria-labelledby], ${NAMING.map((name) => `[${name}]`)}`)) {
        const isIndirect = each.hasAttribute("aria-labelledby") || (isInput(each) && INPUT_ROLES[each.type] === "button");
        // A picture's words may be only a part of its control's name.
        if (isIndirect || each.matches(":is(a, button) :is(img, svg)") ? holds(nameOf(controlOf(each))) : NAMING.some((name) => holds(each.getAttribute(name)))) found.push(each);
      }
    }
    // The shortest texts are the likeliest to be the whole name.
    const lengths = new Map(found.map((each) => [each, each.textContent.trim().length]));
    const [controls, texts] = [new Set(), new Set()];
    for (const each of [...lengths.keys()].sort((a, b) => lengths.get(a) - lengths.get(b))) {
      const control = controlOf(each);
      const kept = controlRole(control) ? controls : texts;
      if (kept.size === MOST_NAMED || (kept === texts && lengths.get(each) > LONGEST_TEXT)) continue;
      // A styled checkbox or file input is hidden behind its label.
      const handle = kept === texts ? each : shows(control) && rectOf(control)[2] > 2 ? control : control.labels?.[0] ?? control;
      if (shows(handle)) kept.add(handle);
      if (controls.size === MOST_NAMED) break;
    }
    const inOrder = (a, b) => (a.compareDocumentPosition(b) & Node.DOCUMENT_POSITION_FOLLOWING ? -1 : 1);
    return [...controls, ...texts].sort(inOrder);
  };

  return {
    describeAll: (elements, words) => {
      const holds = holderOf(words);
      const fits = (each) => holds(each.textContent) || [nameOf, captionOf].some((said) => holds(said(controlOf(each))));
      return showingFirst(words.length ? elements.filter(fits) : elements).slice(0, MOST).map(describe);
    },
    describe: (key) => describe(byKey(key)),
    focused: () => (focused()?.matches("body, iframe, frame") === false ? describe(focused()) : null),
    // Those in view first, so that the limit cuts off what is far away.
    controls: () => {
      const inView = (element) => (({ top, bottom }) => bottom > 0 && top < innerHeight)(element.getBoundingClientRect());
      const all = everything().filter((each) => (controlRole(each) || each.matches("[onclick]")) && shows(each));
      return [...all.filter(inView), ...all.filter((each) => !inView(each))].slice(0, MOST).map(describe);
    },
    named: (words) => named(words).map(describe),
    unnamedFields: () => {
      const fields = rootsBelow(document).flatMap((root) => [...root.querySelectorAll("input, select, textarea")]);
      return fields.filter((each) => shows(each) && !nameOf(each)).slice(0, MOST).map(describe);
    },
    // Text that is added from now on, anywhere in the document. Each call gives what came since the last.
    newText: () => {
      const said = [...(known.added ?? [])].filter((each) => each.isConnected && shows(each)).map(textOf);
      known.observer?.disconnect();
      known.added = new Set();
      known.observer = new MutationObserver((records) => {
        for (const node of records.flatMap((record) => (record.type === "childList" ? [...record.addedNodes] : record.target))) {
          const element = node instanceof Element ? node : node.parentElement;
          if (element && known.added.size < MOST_NAMED) known.added.add(element);
        }
        if (known.added.size === MOST_NAMED) known.observer.disconnect();
      });
      known.observer.observe(document, { subtree: true, childList: true, characterData: true, attributeFilter: ["hidden"] });
      return said;
    },
    texts: (elements) => {
      const all = new Set(elements);
      return elements.filter((each) => !lineage(parentOf(each)).some((outer) => all.has(outer))).map(textOf);
    },
    // What a look at the window leaves out.
    outline: () => {
      const all = everything();
      const isOutermostHidden = (each) =>
        document.body?.contains(each) && !each.checkVisibility({ visibilityProperty: true }) &&
        getComputedStyle(each).display !== "contents" && shows(parentOf(each)) && !each.matches("option, optgroup, noscript");
      const isFolded = (each) => (isClosed(each) ? shows(each) : isOutermostHidden(each) && !isClosed(parentOf(each)));
      const cut = (text) => text.slice(0, LONGEST_FOLDED) + (text.length > LONGEST_FOLDED ? ` (and ${text.length - LONGEST_FOLDED} more characters)` : "");
      const folded = all.filter(isFolded).map((each) => squeezed(wordsIn(each))).filter(Boolean);
      const hintOf = (each) => squeezed(["title", "placeholder"].map((name) => each.getAttribute(name) ?? "").join(" "));
      const hinted = all.filter((each) => hintOf(each) && shows(each)).slice(0, MOST_HINTS);
      const isLink = (each) => each instanceof HTMLAnchorElement && /^http/.test(each.href);
      // A row's buttons act on that row.
      const mayShowMore = (each) => each.matches(":is([role=tab], button):not([aria-selected=true], [aria-current], tr *)");
      const links = all.filter((each) => (isLink(each) || mayShowMore(each)) && shows(each)).slice(0, MOST);
      const isUnseenPicture = (each) => {
        const { width, height, top, bottom } = each.matches("img, svg, canvas") ? each.getBoundingClientRect() : {};
        return width >= 40 && height >= 20 && (top < 0 || bottom > innerHeight);
      };
      const beside = (each) => squeezed(lineage(each).find((outer) => outer.innerText?.trim())?.innerText).slice(0, 80);
      const isField = (each) => each.matches("select, textarea, input:not([type=hidden], [type=submit], [type=button])");
      return {
        text: document.body ? textOf(document.body) : "",
        folded: folded.slice(0, MOST_HINTS).map(cut).concat(folded.length > MOST_HINTS ? "(more parts were not read)" : []),
        fields: all.filter(isField).slice(0, MOST).map(describe),
        hints: hinted.map((each) => [(captionOf(each) || nameOf(each)).slice(0, 80), hintOf(each)]),
        links: links.map((each) => [(nameOf(each) || squeezed(each.textContent)).slice(0, 80), isLink(each) ? each.href : "", each.isContentEditable]),
        pictures: all.filter(isUnseenPicture).slice(0, MOST_NAMED).map((each) => [Math.round(each.getBoundingClientRect().top + scrollY), beside(each)]),
        lists: all.filter((each) => each instanceof HTMLSelectElement && shows(each)).slice(0, MOST_NAMED)
          .map((each) => [nameOf(each), [...each.options].map((option) => [option.closest("optgroup")?.label, option.label].filter(Boolean).join(" > "))]),
        age: performance.now() / 1000,
      };
    },
    content: (key) => valueOf(controlOf(byKey(key))),
    passwords: () => everything().filter(isPassword).map((each) => each.value),
    // The button that Enter in this field presses, the option that it takes, and what the dialog around it asks.
    surroundings: (key) => {
      const element = controlOf(byKey(key));
      const root = element.getRootNode();
      const buttons = element.matches("input, select") && element.form ? root.querySelectorAll("button, input") : [];
      const submit = [...buttons].find((each) => each.form === element.form && /^(submit|image)$/.test(each.type));
      const highlighted = root.getElementById(element.getAttribute("aria-activedescendant"));
      const dialog = lineage(element).find((each) => each.matches("dialog, [role=dialog], [role=alertdialog]"));
      const question = dialog ? squeezed(textOf(dialog)).slice(0, 1000) : "";
      return [submit ? describe(submit) : null, highlighted && describe(highlighted), question];
    },
    // What a click at the point would reach, and whether that is the element or a part of it.
    hit: (key, x, y) => {
      const [element, top] = [byKey(key), elementAt(x, y)];
      if (!top) return null;
      const isItsLabel = controlRole(element) && controlOf(top) === element;
      return [Boolean(lineage(top).includes(element) || isItsLabel), describe(top)];
    },
    // Where a frame's content lies, and how much a transform has scaled it.
    frame: (owner) => {
      const [rect, style] = [owner.getBoundingClientRect(), getComputedStyle(owner)];
      const scale = owner.offsetWidth ? rect.width / owner.offsetWidth : 1;
      const inset = (border, padding) => (border + parseFloat(padding)) * scale;
      const [x, y] = [rect.x + inset(owner.clientLeft, style.paddingLeft), rect.y + inset(owner.clientTop, style.paddingTop)];
      return { key: keyOf(owner), x, y, scale, shows: shows(owner) };
    },
    view: () => {
      const { offsetLeft, offsetTop, scale } = visualViewport;
      return [innerWidth, innerHeight, devicePixelRatio, offsetLeft, offsetTop, scale];
    },
    title: () => document.title,
    height: () => document.scrollingElement?.scrollHeight ?? 0,
    reveal: (key) => byKey(key).scrollIntoView({ block: "center", inline: "center", behavior: "instant" }),
    focus: (key, caret) => {
      const element = controlOf(byKey(key));
      element.focus();
      if (caret && element.isContentEditable) getSelection().selectAllChildren(element);
      else if (caret) element.select?.();
      // It works in every kind of input, as setSelectionRange does not.
      if (caret === "end") getSelection().modify("move", "forward", "documentboundary");
      return focused() === element;
    },
    // No key is pressed, so a chat box does not send.
    newLine: () => document.execCommand(focused().isContentEditable ? "insertParagraph" : "insertLineBreak"),
    options: (key) => {
      const element = controlOf(byKey(key));
      if (!(element instanceof HTMLSelectElement)) return null;
      return [...element.options].map((option) => [option.value, option.label, option.matches(":disabled")]);
    },
    // What the input would make of the value, tried on a copy.
    sanitized: (key, value) => Object.assign(controlOf(byKey(key)).cloneNode(), { value }).value,
    set: (key, property, value) => {
      const element = controlOf(byKey(key));
      // Past the element's own setter, by which React would take the value for one that it set itself.
      Reflect.set(Object.getPrototypeOf(element), property, value, element);
      for (const type of ["input", "change"]) element.dispatchEvent(new Event(type, { bubbles: true, composed: true }));
    },
    // The document if it can scroll that way, else the largest part of it that can.
    scroller: (isAcross) => {
      const room = (each) => (isAcross ? each.scrollWidth - each.clientWidth : each.scrollHeight - each.clientHeight);
      const scrolls = (each) => /auto|scroll/.test(getComputedStyle(each)[isAcross ? "overflowX" : "overflowY"]);
      const area = (each) => each.clientWidth * each.clientHeight;
      const root = document.scrollingElement;
      if (root && room(root) > 1) return [keyOf(root), innerWidth * innerHeight];
      const [largest] = everything().filter((each) => room(each) > 1 && scrolls(each)).sort((a, b) => area(b) - area(a));
      return largest ? [keyOf(largest), area(largest)] : null;
    },
    scroll: (key, isAcross, by) => {
      const element = byKey(key);
      if (by) element.scrollBy({ [isAcross ? "left" : "top"]: by, behavior: "instant" });
      return isAcross
        ? [element.scrollLeft, element.scrollWidth - element.clientWidth]
        : [element.scrollTop, element.scrollHeight - element.clientHeight];
    },
  };
})()
