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
