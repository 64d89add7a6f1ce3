/* Generated from the bridge by `python -m tools.generate`. Do not edit. */

/** The most that each preset gives, and its height. */
export const PRESETS = /** @type {const} */ ({
  low_wall: {"degree": "half", "feet": 3.0},
  furniture: {"degree": "half", "feet": 3.0},
  narrow_trunk: {"degree": "half", "feet": null},
  bush: {"degree": "half", "feet": 4.0},
  portcullis: {"degree": "three_quarters", "feet": null},
  arrow_slit: {"degree": "three_quarters", "feet": null},
  thick_trunk: {"degree": "three_quarters", "feet": null},
  boulder: {"degree": "three_quarters", "feet": 4.5},
  pillar: {"degree": "three_quarters", "feet": null},
  glass: {"degree": "total", "feet": null},
  tall_furniture: {"degree": "total", "feet": 7.0},
  palisade: {"degree": "total", "feet": 8.0},
  tent: {"degree": "three_quarters", "feet": 7.0},
  rock: {"degree": "total", "feet": 6.0},
  building: {"degree": "total", "feet": 15.0},
  foliage: {"degree": "half", "feet": 20.0},
  canopy: {"degree": "half", "feet": 40.0},
});

/** A rock is half as high as it is narrow, up to this. */
export const TALLEST_ROCK = 20;

/** The radius in squares of 5 ft that each trunk is given, and the preset of its crown. */
export const TRUNKS = /** @type {const} */ ({
  narrow_trunk: {"radius": 0.2, "crown": "foliage"},
  thick_trunk: {"radius": 0.45, "crown": "canopy"},
});

/** A tree whose crown is this many squares across has a thick trunk. */
export const THICK_CANOPY_SQUARES = 5;

/** The feet in each unit that a scene may name. */
export const FEET_PER_UNIT = new Map(Object.entries({"ft": 1.0, "feet": 1.0, "foot": 1.0, "'": 1.0, "st": 1.0, "stopa": 1.0, "stopy": 1.0, "stóp": 1.0, "stop": 1.0, "pi": 1.0, "pie": 1.0, "pies": 1.0, "pied": 1.0, "pieds": 1.0, "piede": 1.0, "piedi": 1.0, "pé": 1.0, "pés": 1.0, "pes": 1.0, "fuss": 1.0, "voet": 1.0, "fot": 1.0, "fod": 1.0, "jalka": 1.0, "jalkaa": 1.0, "láb": 1.0, "фт": 1.0, "фут": 1.0, "фута": 1.0, "футов": 1.0, "футы": 1.0, "футів": 1.0, "尺": 1.0, "英尺": 1.0, "呎": 1.0, "フィート": 1.0, "피트": 1.0, "m": 3.3333333333333335, "mt": 3.3333333333333335, "mts": 3.3333333333333335, "meter": 3.3333333333333335, "meters": 3.3333333333333335, "metre": 3.3333333333333335, "metres": 3.3333333333333335, "mètre": 3.3333333333333335, "mètres": 3.3333333333333335, "metr": 3.3333333333333335, "metra": 3.3333333333333335, "metry": 3.3333333333333335, "metrów": 3.3333333333333335, "metrow": 3.3333333333333335, "metro": 3.3333333333333335, "metros": 3.3333333333333335, "metri": 3.3333333333333335, "metern": 3.3333333333333335, "м": 3.3333333333333335, "метр": 3.3333333333333335, "метра": 3.3333333333333335, "метров": 3.3333333333333335, "метры": 3.3333333333333335, "метрів": 3.3333333333333335, "米": 3.3333333333333335, "メートル": 3.3333333333333335, "미터": 3.3333333333333335, "yd": 3.0, "yds": 3.0, "yard": 3.0, "yards": 3.0, "jard": 3.0, "jardy": 3.0, "jardów": 3.0, "yarda": 3.0, "yardas": 3.0, "ярд": 3.0, "ярдов": 3.0}));
