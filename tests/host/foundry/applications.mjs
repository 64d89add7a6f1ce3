/** Windows: the base class, dialogs and document sheets. */

import { escapeHTML, fromMarkup, randomID } from "./utils.mjs";

/** The open windows, by id. */
export const instances = new Map();

export class ApplicationV2 extends EventTarget {
  id = randomID();
  rendered = false;
  title = "";
  position = {};

  get content() {
    return this.element.querySelector(".window-content");
  }

  /** A hook fires for the class and for each that it extends, after every render. */
  async render() {
    await Promise.resolve();
    if (!this.element) {
      this.element = document.body.appendChild(
        fromMarkup(`
        <form class="application">
          <header class="window-header">${escapeHTML(this.title)}<button type="button" aria-label="Close window">×</button></header>
          <section class="window-content"></section>
        </form>`),
      );
      this.element.querySelector("header button").onclick = () => this.close();
      this.element.onchange = () => this.onChangeForm?.();
      this.element.onsubmit = event => {
        event.preventDefault();
        this.onSubmit(event);
      };
      this.rendered = true;
      instances.set(this.id, this);
      this.drawOnce();
    }
    this.drawAgain?.();
    if (this.position.top === undefined) this.setPosition();
    for (let type = this.constructor; type !== EventTarget; type = Object.getPrototypeOf(type)) {
      Hooks.callAll(`render${type.name}`, this, this.element, {}, {});
    }
    return this;
  }

  /** A window is centred for what it holds at first, and moves only when told to, however much it grows. */
  setPosition({ top = this.position.top } = {}) {
    const room = Math.max(0, innerHeight - this.element.offsetHeight);
    this.position.top = Math.min(top ?? room / 2, room);
    this.element.style.top = `${this.position.top}px`;
  }

  close() {
    this.rendered = false;
    instances.delete(this.id);
    this.element.remove();
    this.dispatchEvent(new Event("close"));
  }
}

export class DialogV2 extends ApplicationV2 {
  /** Content is taken as markup, even from an element, so listeners and properties on it are lost. */
  static wait({ window, classes = [], position, content, buttons, render }) {
    if (content instanceof Element && content.attributes.length)
      throw new Error("The content element must have no attributes");
    return new Promise(resolve => {
      const dialog = Object.assign(new this(), { title: game.i18n.localize(window.title) });
      dialog.drawOnce = () => {
        dialog.element.classList.add("dialog", ...classes);
        dialog.element.style.width = `${position?.width}px`;
        dialog.content.innerHTML = `
          <div class="dialog-content standard-form">${content.innerHTML ?? content}</div>
          <footer class="form-footer">
            ${buttons.map(({ action, label }) => `<button data-action="${action}">${escapeHTML(label)}</button>`).join("")}
          </footer>`;
      };
      dialog.onSubmit = async event => {
        const { action, callback } = buttons.find(button => button.action === event.submitter.dataset.action);
        resolve((await callback?.(event, event.submitter, dialog)) ?? action);
        dialog.close();
      };
      dialog.addEventListener("close", () => resolve(null));
      dialog.render().then(() => render?.(new Event("render"), dialog));
    });
  }
}

/** Saves every named input: an empty number as null, an unticked box as false. */
class DocumentSheetV2 extends ApplicationV2 {
  tabs = ["identity", "appearance"];

  constructor(document) {
    super();
    Object.assign(this, { document, title: document.name ?? document.documentName });
  }

  drawOnce() {
    const links = this.tabs.map(tab => `<a data-action="tab" data-tab="${tab}">${tab}</a>`);
    const pages = this.tabs.map(tab => `<div class="tab" data-tab="${tab}"></div>`);
    const body = this.tabs.length
      ? `<nav class="tabs">${links.join(" ")}</nav>${pages.join("")}`
      : '<div class="standard-form scrollable"><fieldset><legend>Door</legend><select name="door"></select></fieldset></div>';
    this.content.innerHTML = `${body}<footer class="form-footer"><button>Save</button></footer>`;
  }

  async onSubmit() {
    const valueOf = ({ type, checked, value }) => {
      if (type === "number") return value === "" ? null : Number(value);
      return type === "checkbox" ? checked : value;
    };
    const inputs = [...this.element.querySelectorAll('[name^="flags."]')];
    await this.document.update(Object.fromEntries(inputs.map(input => [input.name, valueOf(input)])));
    this.close();
  }
}

/** It opens in play mode, and disables its own inputs before any module adds more. A change of mode draws it anew. */
class ItemSheet5e extends DocumentSheetV2 {
  tabs = ["description", "details"];
  isEditMode = false;

  drawAgain() {
    this.drawOnce();
    const toggle = fromMarkup('<button type="button">Change mode</button>');
    toggle.onclick = () => {
      this.isEditMode = !this.isEditMode;
      this.render();
    };
    this.element.classList.toggle("editable", this.isEditMode);
    for (const input of this.content.querySelectorAll("input, select, button")) input.disabled = !this.isEditMode;
    this.content.prepend(toggle);
  }
}

export const SHEETS = {
  Wall: class WallConfig extends DocumentSheetV2 {
    tabs = [];
  },
  Token: class TokenConfig extends DocumentSheetV2 {},
  Tile: class TileConfig extends DocumentSheetV2 {},
  Region: class RegionConfig extends DocumentSheetV2 {},
  Scene: class SceneConfig extends DocumentSheetV2 {},
  Item: ItemSheet5e,
};

/**
 * Foundry 14's palettes set the defaults of new walls, tiles and regions. Each extends the sheet of its kind, so that
 * sheet's render hook fires for it too.
 */
export function openPalette(documentName) {
  class PlaceablePalette extends SHEETS[documentName] {
    drawOnce() {
      super.drawOnce();
      this.element.classList.add("placeable-palette");
    }
  }
  return new PlaceablePalette({ documentName, id: null, flags: {} }).render();
}
