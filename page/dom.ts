// Whatever comes from a caller or the cluster is added as text, never as markup.

type Child = Node | string | false | undefined;

export function find<T extends HTMLElement = HTMLElement>(selector: string, within: ParentNode = document): T {
  return within.querySelector<T>(selector)!;
}

export function element(tag: string, className: string, ...children: Child[]): HTMLElement {
  const made = document.createElement(tag);
  made.className = className;
  for (const child of children) if (child) made.append(child);
  return made;
}

export function fromTemplate<T extends HTMLElement>(id: string): T {
  return find<HTMLTemplateElement>(`template#${id}`).content.firstElementChild!.cloneNode(true) as T;
}

/** Leaves unchanged text alone, so that what the reader has selected stays selected. */
export function setText(target: HTMLElement, text = ''): void {
  if (target.textContent !== text) target.textContent = text;
}

const drawn = new WeakMap<HTMLElement, string>();

/** Redraws a list only when its items have changed, so that the reader's selection stays. */
export function setItems<T>(target: HTMLElement, items: T[], draw: (item: T) => HTMLElement): void {
  const json = JSON.stringify(items);
  if (drawn.get(target) !== json) target.replaceChildren(...items.map(draw));
  drawn.set(target, json);
}

/** Makes these the children, and moves only those that are out of place. Moving one would take its focus away. */
export function setChildren(parent: HTMLElement, children: HTMLElement[]): void {
  const wanted = new Set<Element>(children);
  for (const child of [...parent.children]) if (!wanted.has(child)) child.remove();
  children.forEach((child, index) => {
    const present = parent.children[index] ?? null;
    if (present !== child) parent.insertBefore(child, present);
  });
}

/** Whether the element is in the hidden part of a folded wait or cause. */
export const isFoldedAway = (target: Element): boolean =>
  target.closest('details:not([open]) > :not(summary)') !== null;
