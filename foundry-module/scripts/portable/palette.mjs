/* Generated from the bridge by `python -m tools.generate`. Do not edit. */

/** Every degree by its id, lowest first. The bridge's text/palette.py describes the fields. */
export const DEGREES = /** @type {const} */ ({
  none: {"id": "none", "order": 0, "bonus": 0, "colour": "#dddddd", "shade": "#ffffff", "mark": ""},
  half: {"id": "half", "order": 1, "bonus": 2, "colour": "#f0e442", "shade": "#f9f2a6", "mark": "+2"},
  three_quarters: {"id": "three_quarters", "order": 2, "bonus": 5, "colour": "#e69f00", "shade": "#f0bd55", "mark": "+5"},
  total: {"id": "total", "order": 3, "bonus": 5, "colour": "#0072b2", "shade": "#66a5d2", "mark": "×"},
});

export const LINE_COLOURS = {
  "clear": "#14b888",
  "blocked": "#f0501e"
};

export const LANDSCAPE_COLOURS = {
  "ground": "#8a5a2b",
  "woods": "#2e8b57"
};

export const SIDE_VIEW_COLOURS = {
  "ground": "#c4a882",
  "woods": "#a5d3ab",
  "thing": "#d9d6cf",
  "deciding": "#f0e442",
  "creature": "#dcd8c8",
  "source": "#9ccbee",
  "target": "#f2b48a",
  "unseen": "#565b66"
};

export const [INK, PAPER] = ["#22252b", "#fbfaf7"];

/** The kinds of obstacle that have a colour. */
export const COLOURED_KINDS = ["wall", "door", "terrain", "window", "curtain", "see_through", "tagged"];
