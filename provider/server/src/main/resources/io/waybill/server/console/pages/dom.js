// Builds elements. Text only ever becomes a text node or an attribute's value, and nothing here parses markup.

const SVG = new Set(['svg', 'path', 'line']);
const HANDLERS = ['onclick', 'onsubmit', 'oninput'];
const UNSEEN = /[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]|\r(?!\n)/g;

/** Shows control characters and direction overrides as escapes, as the command line does. */
export function printable(text) {
  return String(text).replace(UNSEEN, c => '\\u' + c.charCodeAt(0).toString(16).padStart(4, '0'));
}

/** h('td.number', {title: 'a'}, children…). The attributes are optional; null and false stand for nothing. */
export function h(name, ...children) {
  const [tag, ...classes] = name.split('.');
  const element = SVG.has(tag)
    ? document.createElementNS('http://www.w3.org/2000/svg', tag)
    : document.createElement(tag);
  if (classes.length) element.classList.add(...classes);
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  for (const [key, value] of Object.entries(attributes)) {
    if (HANDLERS.includes(key)) element[key] = value;
    else if (isSomething(value)) element.setAttribute(key, value === true ? '' : value);
  }
  element.append(...nodes(children));
  return element;
}

function isSomething(value) {
  return value !== null && value !== undefined && value !== false;
}

function nodes(content) {
  return [content].flat(Infinity).filter(isSomething)
    .map(item => item instanceof Node ? item : document.createTextNode(printable(item)));
}

/** Makes an element's children look like `content`, keeping the nodes that it can, and so the focus and a selection. */
export function update(element, content) {
  const wanted = nodes(content);
  wanted.forEach((node, index) => {
    const present = element.childNodes[index];
    if (!present) element.append(node);
    else if (isSameThing(present, node)) copy(node, present);
    else present.replaceWith(node);
  });
  while (element.childNodes.length > wanted.length) element.lastChild.remove();
}

// A button that has the focus must not come to mean another row's, or another action.
function isSameThing(one, other) {
  return one.nodeName === other.nodeName && one.dataset?.key === other.dataset?.key;
}

function copy(from, to) {
  if (from.nodeType === Node.TEXT_NODE) {
    if (to.data !== from.data) to.data = from.data;
    return;
  }
  to.getAttributeNames().filter(name => !from.hasAttribute(name)).forEach(name => to.removeAttribute(name));
  for (const {name, value} of from.attributes) {
    if (to.getAttribute(name) !== value) to.setAttribute(name, value);
  }
  HANDLERS.forEach(handler => to[handler] = from[handler]);
  update(to, [...from.childNodes]);
}
