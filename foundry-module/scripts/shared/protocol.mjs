/* Generated from the bridge by `python -m tools.generate`. Do not edit. */

export const PROTOCOL = 1;

export const VERSION = "0.2.0";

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
 * Each call's parameters and result.
 * @typedef {{
 *   "cancel": [Cancel, null],
 *   "find": [Find, Proposals],
 *   "find.at": [FindAt, Proposals],
 *   "find.box": [FindInBox, Proposals],
 *   "find.like": [FindLike, Proposals],
 *   "find.prepare": [Search, null],
 *   "find.tiles": [Find, Proposals],
 *   "hello": [Hello, Welcome],
 *   "lesson": [LessonCall, Lesson],
 *   "log.decision": [Decision, Stored],
 *   "log.override": [Override, Stored],
 *   "map": [MapCall, CoverMap],
 *   "model.set_up": [SetUpModel, ModelState],
 *   "model.status": [Model, ModelState],
 *   "overlay": [OverlayCall, Overlay],
 *   "pair.ask": [AskToPair, PairingRequest],
 *   "picture.place": [PlacePicture, PictureState],
 *   "picture.put": [PicturePart, PictureState],
 *   "plan": [PlanCall, Plan],
 *   "rule": [Rule, Answer],
 *   "scene.change": [ChangeScene, Accepted],
 *   "scene.drop": [SceneId, null],
 *   "scene.put": [PutScene, Accepted],
 *   "self_test.report": [SelfTestReport, null],
 *   "sending.answer": [SendingAnswer, null],
 * }} Calls
 */

/**
 * @typedef {object} Accepted
 * @property {Array<Phrase>} coded_warnings
 */

/**
 * @typedef {object} ActorFacts
 * @property {string} [type]
 * @property {string | null} [size]
 * @property {number | null} [hp]
 * @property {number | null} [fixed_ac]
 * @property {string} [custom_type]
 * @property {Array<string>} [statuses]
 * @property {boolean} [player_owned]
 * @property {Array<ItemFacts>} [items]
 */

/**
 * @typedef {object} Answer
 * @property {number} counter
 * @property {string} ticket
 * @property {Outcome} outcome
 * @property {Array<Special>} specials
 */

/**
 * @typedef {object} Area
 * @property {string} [kind]
 * @property {boolean} [from_self]
 * @property {Array<Record<string, unknown>>} [templates]
 * @property {Array<Record<string, unknown>>} [regions]
 */

/**
 * @typedef {object} AskToPair
 * @property {string} [game]
 */

/**
 * @typedef {object} Cancel
 * @property {string} method
 * @property {string} asker
 */

/**
 * @typedef {object} ChangeScene
 * @property {string} scene
 * @property {number} seq
 * @property {Array<DocumentUpdate>} changes
 */

/**
 * @typedef {object} CoverChange
 * @property {"scene" | "walls" | "tiles" | "regions" | "tokens"} collection
 * @property {string} id
 * @property {Record<string, unknown> | null} before
 * @property {Record<string, unknown> | null} after
 * @property {Array<number> | null} [place]
 */

/**
 * @typedef {object} CoverMap
 * @property {Array<[number, number]>} outline
 * @property {Array<Space>} spaces
 */

/**
 * @typedef {object} Decision
 * @property {string} id
 * @property {number} time
 * @property {"applied" | "advised" | "refused" | "unchecked"} status
 * @property {"mwak" | "rwak" | "msak" | "rsak" | "save"} action
 * @property {Named} scene
 * @property {Party} attacker
 * @property {Party} target
 * @property {Named} [item]
 * @property {Named} [user]
 * @property {string | null} [combat]
 * @property {number | null} [round]
 * @property {string | null} [message]
 * @property {Question | null} [question]
 * @property {Settings} [settings]
 * @property {string | null} [ticket]
 * @property {Outcome | null} [outcome]
 * @property {Roll | null} [roll]
 * @property {string | null} [allowed_by]
 */

/**
 * @typedef {object} DocumentUpdate
 * @property {"walls" | "tokens" | "tiles" | "regions"} collection
 * @property {string} id
 * @property {Record<string, unknown> | null} [document]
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
 * @property {Record<string, string>} [tile_files]
 */

/**
 * @typedef {object} FindAt
 * @property {string | null} [asker]
 * @property {string | null} [level]
 * @property {number} [elevation]
 * @property {string} scene
 * @property {number | null} [seq]
 * @property {[number, number]} point
 */

/**
 * @typedef {object} FindInBox
 * @property {string | null} [asker]
 * @property {string | null} [level]
 * @property {number} [elevation]
 * @property {string} scene
 * @property {number | null} [seq]
 * @property {[number, number, number, number]} box
 */

/**
 * @typedef {object} FindLike
 * @property {string | null} [asker]
 * @property {string | null} [level]
 * @property {number} [elevation]
 * @property {string} scene
 * @property {number | null} [seq]
 * @property {Proposal} example
 */

/**
 * @typedef {object} Hello
 * @property {number} protocol
 * @property {string} [code]
 * @property {string} [token]
 * @property {TableName} table
 * @property {string} [version]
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
 * @typedef {object} Lease
 * @property {boolean} held
 */

/**
 * @typedef {object} Lesson
 * @property {"offer" | "known" | "creatures_own" | "floor" | "scene_not_kept" | "no_way"} verdict
 * @property {Array<LessonPart>} parts
 * @property {Array<CoverChange>} changes
 */

/**
 * @typedef {object} LessonCall
 * @property {string | null} [asker]
 * @property {string | null} [level]
 * @property {number} [elevation]
 * @property {string} scene
 * @property {number | null} [seq]
 * @property {Record<string, string>} [tile_files]
 * @property {string} decision
 * @property {"none" | "half" | "three_quarters" | "total"} degree
 */

/**
 * @typedef {object} LessonPart
 * @property {"retag" | "outline" | "line"} how
 * @property {string} kind
 * @property {string} [name]
 * @property {number} [pieces]
 * @property {boolean} [taller]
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
 * @typedef {object} Outcome
 * @property {"none" | "half" | "three_quarters" | "total"} degree
 * @property {number} bonus
 * @property {boolean} blocked
 * @property {boolean} close_call
 * @property {"none" | "half" | "three_quarters" | "total" | null} [alternative]
 * @property {number} hidden
 * @property {number | null} [percent]
 * @property {string | null} [capped_by]
 * @property {boolean} [sealed_off]
 * @property {Array<SeenObstacle>} obstacles
 * @property {Array<Step>} steps
 * @property {[number, number]} vantage
 * @property {Array<[number, number, boolean]>} lines
 */

/**
 * @typedef {object} Overlay
 * @property {Record<string, "none" | "half" | "three_quarters" | "total">} walls
 * @property {Record<string, "none" | "half" | "three_quarters" | "total">} tokens
 * @property {Record<string, "none" | "half" | "three_quarters" | "total">} tiles
 * @property {Record<string, "none" | "half" | "three_quarters" | "total">} regions
 */

/**
 * @typedef {object} OverlayCall
 * @property {string} scene
 * @property {boolean} [tagged_only]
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
 */

/**
 * @typedef {object} PairingAnswer
 * @property {"allowed" | "denied" | "expired"} outcome
 * @property {string | null} [token]
 */

/**
 * @typedef {object} PairingRequest
 * @property {string} code
 * @property {number} seconds
 */

/**
 * @typedef {object} Party
 * @property {string} [id]
 * @property {string} [name]
 * @property {boolean} [player]
 */

/**
 * @typedef {object} Phrase
 * @property {string} code
 * @property {Record<string, string | number | Phrase>} values
 */

/**
 * @typedef {object} PicturePart
 * @property {string} hash
 * @property {number} size
 * @property {number} [offset]
 * @property {string} data
 */

/**
 * @typedef {object} PictureState
 * @property {boolean} missing
 */

/**
 * @typedef {object} PlacePicture
 * @property {string | null} [level]
 * @property {number} [elevation]
 * @property {string} scene
 * @property {PlacedPicture | null} picture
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
 * @property {1} version
 * @property {SceneMarks} scene
 * @property {string} baseline
 * @property {Array<CoverChange>} changes
 */

/**
 * @typedef {object} PresetInfo
 * @property {string} id
 * @property {"none" | "half" | "three_quarters" | "total"} degree
 * @property {number | null} feet
 */

/**
 * @typedef {object} Proposal
 * @property {string} preset
 * @property {Array<[number, number]>} outline
 * @property {number} [confidence]
 */

/**
 * @typedef {object} Proposals
 * @property {Array<Proposal>} proposals
 */

/**
 * @typedef {object} PutScene
 * @property {Record<string, unknown>} scene
 * @property {number} [seq]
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
 */

/**
 * @typedef {object} Retreat
 * @property {Array<Position>} path
 * @property {number} reach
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
 * @typedef {object} Rule
 * @property {number | null} [seq]
 * @property {Settings} [settings]
 * @property {Array<Dragged>} [dragged]
 * @property {Array<string>} [unseen]
 * @property {Question} question
 * @property {number} [counter]
 */

/**
 * @typedef {object} SceneId
 * @property {string} scene
 */

/**
 * @typedef {object} SceneMarks
 * @property {string} id
 * @property {string} name
 * @property {number | null} width
 * @property {number | null} height
 * @property {number} padding
 * @property {number} grid
 * @property {Array<Array<number>>} walls
 */

/**
 * @typedef {object} SceneWanted
 * @property {string} scene
 */

/**
 * @typedef {object} Search
 * @property {string | null} [asker]
 * @property {string | null} [level]
 * @property {number} [elevation]
 * @property {string} scene
 * @property {number | null} [seq]
 */

/**
 * @typedef {object} SeenObstacle
 * @property {string} kind
 * @property {string | null} [token]
 * @property {string | null} [name]
 */

/**
 * @typedef {object} SelfTestReport
 * @property {string} text
 */

/**
 * @typedef {object} SelfTestWanted
 */

/**
 * @typedef {object} SendingAnswer
 * @property {"applied" | "unchanged" | "undone" | "nothing_to_undo" | "cancelled" | "failed"} outcome
 * @property {string} [scene]
 * @property {number} [left_out]
 * @property {string} id
 */

/**
 * @typedef {object} SendingNotice
 * @property {string} id
 * @property {"send" | "undo" | "withdraw"} action
 * @property {Preparation | null} [preparation]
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
 * @typedef {object} Space
 * @property {number} x
 * @property {number} y
 * @property {"none" | "half" | "three_quarters" | "total"} degree
 */

/**
 * @typedef {object} Special
 * @property {Array<"mwak" | "rwak" | "msak" | "rsak" | "save">} actions
 * @property {string | null} item
 * @property {Outcome} outcome
 */

/**
 * @typedef {object} Step
 * @property {string} kind
 * @property {"none" | "half" | "three_quarters" | "total"} degree
 * @property {string | null} [name]
 */

/**
 * @typedef {object} Stored
 * @property {string} id
 */

/**
 * @typedef {object} TableName
 * @property {string} world
 * @property {string} key
 * @property {string} [title]
 */

/**
 * @typedef {object} TileMask
 * @property {number} columns
 * @property {Array<Array<[number, number]>>} rows
 */

/**
 * @typedef {object} Welcome
 * @property {number} protocol
 * @property {string} version
 * @property {boolean} lease
 * @property {Array<string>} identifiers
 * @property {Array<PresetInfo>} presets
 * @property {string} review
 */
