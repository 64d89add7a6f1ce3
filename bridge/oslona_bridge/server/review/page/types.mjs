/**
 * What the bridge sends to the page.
 *
 * @typedef {"none" | "half" | "three_quarters" | "total"} Degree
 * @typedef {[number, number]} Point
 * @typedef {{method: string, creatures: string, areas: string}} Settings
 *
 * @typedef {object} Row A decision, as the list shows it.
 * @property {string} id
 * @property {number} number
 * @property {number} time
 * @property {string} game
 * @property {string} title
 * @property {string} scene
 * @property {string | null} combat
 * @property {number | null} round
 * @property {string} status
 * @property {string} action
 * @property {string} attacker
 * @property {string} target
 * @property {string} item
 * @property {Degree | null} degree
 * @property {boolean} close_call
 * @property {boolean} overridden
 * @property {boolean} changed_outcome
 * @property {boolean | null} success
 * @property {number | null} total
 * @property {number | null} against
 * @property {"right" | "wrong" | null} verdict
 * @property {string | null} note
 *
 * @typedef {{width: number, height: number, measured: number, shades: {corners: Point[]}[]}} Silhouette
 *
 * @typedef {object} Account A ruling in full.
 * @property {Degree} degree
 * @property {number} bonus
 * @property {boolean} blocked
 * @property {boolean} close_call
 * @property {number} hidden
 * @property {{kind: string, degree: Degree, name: string | null}[]} steps
 * @property {{kind: string, name: string | null}[]} obstacles
 * @property {{id: string, kind: string, name: string, secret: boolean}[]} deciders
 * @property {Point} vantage
 * @property {[number, number, boolean][]} lines
 * @property {Point | null} target_at
 * @property {Silhouette | null} silhouette
 *
 * @typedef {{id: string, c: number[], kind: string, ceiling: Degree, door: boolean, open: boolean}} Wall
 * @typedef {{id: string, kind: string, name: string, rings: Point[][]}} Solid
 * @typedef {{id: string, name: string, x: number, y: number, outline: Point[], anchor: Point, side: number,
 *   elevation: number, active: boolean}} Token
 * @typedef {{name: string, bounds: number[], grid: string, space: number, cell: Point[], first_centre: Point,
 *   walls: Wall[], solids: Solid[], tokens: Token[]}} Drawing
 *
 * @typedef {{outline: Point[], spaces: {x: number, y: number, degree: Degree}[]}} CoverMap
 * @typedef {{name: string, cover: Degree, shot: Degree, obstacle: string | null, obstacle_name: string | null}} Facing
 * @typedef {{x: number, y: number, feet: number, path: Point[], facings: Facing[]}} Move
 * @typedef {{x: number, y: number, ids: string[], feet: number, name: string}} Place
 * @typedef {{kind: string, severity: string, count: number, places: Place[], details: string[], coded_details: any[]}} Finding
 * @typedef {{findings: Finding[], sides: {side: string, pairs: number, degrees: Record<Degree, number>}[]}} Audit
 */
export {};
