/* Generated from the bridge by `python -m tools.generate`. Do not edit. */

export const Code = {
  PARSE: -32700,
  INVALID_REQUEST: -32600,
  NO_SUCH_METHOD: -32601,
  INVALID_PARAMS: -32602,
  INTERNAL: -32603,
  NOT_PAIRED: 1,
  WRONG_CODE: 2,
  VERSION: 3,
  NO_LEASE: 4,
  RESEND: 5,
  NOT_FOUND: 6,
  LOG_FAILED: 7,
  LIMIT: 8,
  CANCELLED: 9,
};

/**
 * @typedef {object} Adventure
 * @property {"idle" | "stopped" | "downloading" | "searching" | "yielding_to_game" | "yielding_to_gm"} activity
 * @property {number} done
 * @property {number | null} seconds_left
 * @property {number} arriving
 * @property {Phrase | null} problem
 * @property {Array<AdventureScene>} scenes
 */

/**
 * @typedef {object} AdventureScene
 * @property {string} draft
 * @property {boolean} can_open
 * @property {string} id
 * @property {string} name
 * @property {string} title
 * @property {"waiting" | "searching" | "passed_over" | "searched" | "answered" | "sent"} state
 * @property {number} questions
 * @property {Array<StoreyName>} asking
 * @property {boolean} has_unsent
 * @property {boolean} was_sent
 * @property {Array<Phrase>} problems
 */

/**
 * @typedef {object} Amend
 * @property {string | null} [asker]
 * @property {string | null} [level]
 * @property {number} [elevation]
 * @property {string} scene
 * @property {number | null} [seq]
 * @property {boolean} [into_draft]
 * @property {Array<[number, number]>} outline
 * @property {[number, number]} point
 * @property {boolean} adds
 */

/**
 * @typedef {object} Area
 * @property {string} [kind]
 * @property {boolean} [from_self]
 * @property {Array<Record<string, unknown>>} [templates]
 * @property {Array<Record<string, unknown>>} [regions]
 */

/**
 * @typedef {object} Cancel
 * @property {string} method
 * @property {string} asker
 */

/**
 * @typedef {object} Change
 * @property {"scene" | "walls" | "tiles" | "regions" | "tokens" | "obstacles" | "proposals" | "findings" | "pictures" | "searches"} collection
 * @property {string} id
 * @property {Record<string, unknown> | null} before
 * @property {Record<string, unknown> | null} after
 * @property {Array<number> | null} [place]
 */

/**
 * @typedef {object} CoverMap
 * @property {Array<[number, number]>} outline
 * @property {Array<Space>} spaces
 * @property {boolean} is_large
 */

/**
 * @typedef {object} Dragged
 * @property {number} x
 * @property {number} y
 * @property {number} [elevation]
 * @property {string} token
 */

/**
 * @typedef {object} Facing
 * @property {string} enemy
 * @property {string} name
 * @property {"none" | "half" | "three_quarters" | "total"} cover
 * @property {"none" | "half" | "three_quarters" | "total"} shot
 * @property {string | null} obstacle
 * @property {string | null} obstacle_name
 */

/**
 * @typedef {object} Find
 * @property {string | null} [asker]
 * @property {string | null} [level]
 * @property {number} [elevation]
 * @property {string} scene
 * @property {number | null} [seq]
 * @property {boolean} [into_draft]
 * @property {Record<string, string>} [tile_files]
 */

/**
 * @typedef {object} FindAt
 * @property {string | null} [asker]
 * @property {string | null} [level]
 * @property {number} [elevation]
 * @property {string} scene
 * @property {number | null} [seq]
 * @property {boolean} [into_draft]
 * @property {string | null} [replaces]
 * @property {[number, number]} point
 */

/**
 * @typedef {object} FindInBox
 * @property {string | null} [asker]
 * @property {string | null} [level]
 * @property {number} [elevation]
 * @property {string} scene
 * @property {number | null} [seq]
 * @property {boolean} [into_draft]
 * @property {string | null} [replaces]
 * @property {[number, number, number, number]} box
 */

/**
 * @typedef {object} FindLike
 * @property {string | null} [asker]
 * @property {string | null} [level]
 * @property {number} [elevation]
 * @property {string} scene
 * @property {number | null} [seq]
 * @property {boolean} [into_draft]
 * @property {Proposal} example
 */

/**
 * @typedef {object} Frame
 * @property {number} x
 * @property {number} y
 * @property {number} width
 * @property {number} height
 * @property {number} rotation
 * @property {Array<number> | null} dimensions
 */

/**
 * @typedef {object} GoOn
 * @property {boolean} [agreed]
 */

/**
 * @typedef {object} GroundLabel
 * @property {[number, number]} at
 * @property {Array<Length>} heights
 */

/**
 * @typedef {object} Ignores
 * @property {"half" | "three_quarters"} [degree]
 * @property {Array<"mwak" | "rwak" | "msak" | "rsak" | "save">} [actions]
 * @property {"actor" | "item"} [scope]
 */

/**
 * @typedef {object} ItemFacts
 * @property {string} id
 * @property {string} [name]
 * @property {Array<string>} [identifiers]
 * @property {"2014" | "2024"} [edition]
 * @property {boolean} [active]
 * @property {ItemFlags} [flags]
 * @property {boolean} [ignores_cover]
 */

/**
 * @typedef {object} ItemFlags
 * @property {string | null} [feature]
 * @property {Ignores | null} [ignores]
 * @property {boolean} [noClearPath]
 * @property {boolean} [spreads]
 */

/**
 * @typedef {object} JobProgress
 * @property {string} method
 * @property {string} asker
 * @property {number} done
 */

/**
 * @typedef {object} Length
 * @property {number} value
 * @property {string} units
 */

/**
 * @typedef {object} MapCall
 * @property {string | null} [asker]
 * @property {number | null} [seq]
 * @property {Settings} [settings]
 * @property {Array<Dragged>} [dragged]
 * @property {Array<string>} [unseen]
 * @property {string} scene
 * @property {Array<string>} enemies
 * @property {string | null} [token]
 * @property {boolean} [walks]
 * @property {number | null} [radius]
 * @property {Array<[number, number]> | null} [spaces]
 * @property {"mwak" | "rwak" | "msak" | "rsak" | "save" | null} [action]
 */

/**
 * @typedef {object} Model
 */

/**
 * @typedef {object} ModelState
 * @property {boolean} ready
 * @property {number} download_bytes
 * @property {string} source
 */

/**
 * @typedef {object} Move
 * @property {number} x
 * @property {number} y
 * @property {number} feet
 * @property {Array<[number, number]>} path
 * @property {Array<Facing>} facings
 * @property {Array<string>} provokes
 * @property {string} reason
 */

/**
 * @typedef {object} Named
 * @property {string} [id]
 * @property {string} [name]
 */

/**
 * @typedef {object} NamedStorey
 * @property {string | null} level
 * @property {number} elevation
 * @property {string} name
 * @property {number | null} top
 */

/**
 * @typedef {object} Outlines
 * @property {Array<Array<[number, number]>>} outlines
 */

/**
 * @typedef {object} Override
 * @property {string} id
 * @property {string} decision
 * @property {number} time
 * @property {"none" | "half" | "three_quarters" | "total"} degree
 * @property {number | null} [bonus]
 * @property {boolean} [allowed]
 * @property {boolean} [left_out]
 * @property {string} [reason]
 * @property {Named} [user]
 * @property {number} [order]
 */

/**
 * @typedef {object} Part
 * @property {string} id
 * @property {Array<Change>} changes
 */

/**
 * @typedef {object} Phrase
 * @property {string} code
 * @property {Record<string, string | number | Phrase>} values
 */

/**
 * @typedef {object} PlacedPicture
 * @property {string} hash
 * @property {[number, number, number, number]} bounds
 */

/**
 * @typedef {object} Plan
 * @property {Array<Move>} moves
 */

/**
 * @typedef {object} PlanCall
 * @property {string | null} [asker]
 * @property {number | null} [seq]
 * @property {Settings} [settings]
 * @property {Array<Dragged>} [dragged]
 * @property {Array<string>} [unseen]
 * @property {string} scene
 * @property {string} token
 * @property {number} [speed]
 */

/**
 * @typedef {object} Position
 * @property {number} x
 * @property {number} y
 * @property {number} [elevation]
 */

/**
 * @typedef {object} Preparation
 * @property {"oslona-preparation"} format
 * @property {2} version
 * @property {SceneMarks} scene
 * @property {string} baseline
 * @property {Array<Part>} parts
 */

/**
 * @typedef {object} Proposal
 * @property {string | null} preset
 * @property {Array<[number, number]>} outline
 * @property {number} [confidence]
 * @property {number} [group]
 * @property {number | null} [height]
 * @property {Proposal | null} [crown]
 * @property {string | null} [tile]
 */

/**
 * @typedef {object} Proposals
 * @property {Array<Proposal>} proposals
 * @property {Array<string>} ids
 */

/**
 * @typedef {object} Question
 * @property {string} scene
 * @property {string} target
 * @property {string | null} [attacker]
 * @property {string | null} [measure_from]
 * @property {Area | null} [area]
 * @property {Retreat | null} [retreat]
 * @property {ItemFacts | null} [item]
 * @property {"none" | "half" | "three_quarters" | "total" | null} [kept]
 * @property {Array<string>} [own_barriers]
 */

/**
 * @typedef {object} Retreat
 * @property {Array<Position>} path
 * @property {number} reach
 */

/**
 * @typedef {object} Rise
 * @property {number} value
 * @property {string} units
 * @property {boolean} [from_area]
 */

/**
 * @typedef {object} Roll
 * @property {number} total
 * @property {number | null} [against]
 * @property {number} [bonus]
 * @property {boolean} [critical]
 * @property {boolean} [fumble]
 */

/**
 * @typedef {object} SceneMarks
 * @property {string} id
 * @property {string} name
 * @property {Frame | null} frame
 * @property {Array<Array<number>>} walls
 */

/**
 * @typedef {object} Search
 * @property {string | null} [asker]
 * @property {string | null} [level]
 * @property {number} [elevation]
 * @property {string} scene
 * @property {number | null} [seq]
 * @property {boolean} [into_draft]
 */

/**
 * @typedef {object} SeenObstacle
 * @property {string} kind
 * @property {string | null} [token]
 * @property {string | null} [name]
 * @property {string | null} [outline]
 */

/**
 * @typedef {object} SendToFoundry
 * @property {string | null} [asker]
 * @property {"send" | "undo"} action
 */

/**
 * @typedef {object} Sent
 * @property {"applied" | "unchanged" | "undone" | "nothing_to_undo" | "cancelled" | "failed"} outcome
 * @property {string} scene
 * @property {number} scenes
 * @property {number} left_out
 */

/**
 * @typedef {object} SetUpModel
 * @property {string | null} [asker]
 * @property {true} agreed
 */

/**
 * @typedef {object} Settings
 * @property {"body" | "corners"} [method]
 * @property {"always" | "not_allies" | "not_melee" | "never"} [creatures]
 * @property {"reach" | "book"} [areas]
 */

/**
 * @typedef {object} SideFigure
 * @property {"ground" | "woods" | "thing" | "deciding" | "creature" | "source" | "target" | "unseen"} look
 * @property {Array<[number, number]>} corners
 */

/**
 * @typedef {object} SideLabel
 * @property {number} value
 * @property {string} units
 * @property {[number, number]} at
 */

/**
 * @typedef {object} SideLine
 * @property {[[number, number], [number, number]]} ends
 * @property {boolean} blocked
 */

/**
 * @typedef {object} SideView
 * @property {number} width
 * @property {number} height
 * @property {Array<SideFigure>} figures
 * @property {Array<SideLine>} lines
 * @property {Array<SideLabel>} labels
 */

/**
 * @typedef {object} Space
 * @property {number} x
 * @property {number} y
 * @property {"none" | "half" | "three_quarters" | "total"} degree
 */

/**
 * @typedef {object} Step
 * @property {string} kind
 * @property {"none" | "half" | "three_quarters" | "total"} degree
 * @property {string | null} [name]
 * @property {number | null} [feet]
 */

/**
 * @typedef {object} StoreyName
 * @property {string | null} [level]
 * @property {number} [elevation]
 */
