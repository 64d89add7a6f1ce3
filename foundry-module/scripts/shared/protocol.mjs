/* Generated from the bridge by `python -m tools.generate`. Do not edit. */

export * from "../portable/protocol.mjs";

/** @import { Adventure, Amend, Cancel, Change, CoverMap, Dragged, Find, FindAt, FindInBox, FindLike, GoOn, GroundLabel, ItemFacts, Length, MapCall, Model, ModelState, Named, NamedStorey, Outlines, Override, Phrase, PlacedPicture, Plan, PlanCall, Preparation, Proposals, Question, Rise, Roll, Search, SeenObstacle, SendToFoundry, Sent, SetUpModel, Settings, SideView, Step } from "../portable/protocol.mjs" */

export const PROTOCOL = 1;

export const VERSION = "0.2.0";

/**
 * Each call's parameters and result.
 * @typedef {{
 *   "adventure": [Model, Adventure],
 *   "adventure.clear": [Model, null],
 *   "adventure.expect": [ScenesToCome, null],
 *   "adventure.go_on": [GoOn, null],
 *   "adventure.hand_over": [HandedScene, null],
 *   "adventure.offer": [WholeScene, WantedStoreys],
 *   "adventure.send": [SendToFoundry, Sent],
 *   "adventure.stop": [Model, null],
 *   "cancel": [Cancel, null],
 *   "find": [Find, Proposals],
 *   "find.amend": [Amend, Outlines],
 *   "find.at": [FindAt, Proposals],
 *   "find.box": [FindInBox, Proposals],
 *   "find.like": [FindLike, Proposals],
 *   "find.prepare": [Search, null],
 *   "find.tiles": [Find, Proposals],
 *   "hello": [Hello, Welcome],
 *   "hiding": [HidingCall, HidingMap],
 *   "lesson": [LessonCall, Lesson],
 *   "log.decision": [Decision, Stored],
 *   "log.override": [Override, Stored],
 *   "log.reason": [Reason, Stored],
 *   "map": [MapCall, CoverMap],
 *   "model.set_up": [SetUpModel, ModelState],
 *   "model.status": [Model, ModelState],
 *   "overlay": [OverlayCall, Overlay],
 *   "pair.ask": [AskToPair, PairingRequest],
 *   "picture.place": [PlacePicture, PictureState],
 *   "picture.put": [PicturePart, PictureState],
 *   "plan": [PlanCall, Plan],
 *   "proposals.change": [ChangeProposals, null],
 *   "proposals.watch": [SceneId, null],
 *   "rule": [Rule, Answer],
 *   "scene.change": [ChangeScene, Accepted],
 *   "scene.drop": [SceneId, null],
 *   "scene.put": [PutScene, Accepted],
 *   "secret_tokens": [DecisionCall, SecretTokens],
 *   "self_test.report": [SelfTestReport, null],
 *   "sending.answer": [SendingAnswer, null],
 *   "sending.received": [ReceivedParts, null],
 *   "side_view": [SideViewCall, SideView | null],
 *   "storeys": [SceneId, Array<NamedStorey>],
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
 * @property {boolean | null} [can_fly]
 * @property {boolean} [player_owned]
 * @property {Array<ItemFacts>} [items]
 * @property {ActorScopes} [flags]
 */

/**
 * @typedef {object} ActorScopes
 * @property {SpecialTraits | null} [dnd5e]
 * @property {IgnoredShares | null} [tokencover]
 * @property {SimpleCover | null} [simplecover5e]
 * @property {AutoCover | null} [levelsautocover]
 * @property {ItemPiles | null} [item-piles]
 */

/**
 * @typedef {object} AdventureChanged
 */

/**
 * @typedef {object} Alike
 * @property {number} count
 * @property {Array<Change>} changes
 */

/**
 * @typedef {object} Answer
 * @property {number} counter
 * @property {string} ticket
 * @property {Outcome} outcome
 * @property {Array<Special>} specials
 */

/**
 * @typedef {object} AskToPair
 * @property {string} [game]
 */

/**
 * @typedef {object} AutoCover
 * @property {boolean} [ducking]
 * @property {number} [noae]
 */

/**
 * @typedef {object} ChangeProposals
 * @property {string} scene
 * @property {Array<Change>} changes
 */

/**
 * @typedef {object} ChangeScene
 * @property {string} scene
 * @property {number} seq
 * @property {Array<DocumentUpdate>} changes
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
 * @typedef {object} DecisionCall
 * @property {string} scene
 * @property {string} decision
 */

/**
 * @typedef {object} DocumentUpdate
 * @property {"walls" | "tokens" | "tiles" | "regions" | "obstacles" | "templates"} collection
 * @property {string} id
 * @property {Record<string, unknown> | null} [document]
 */

/**
 * @typedef {object} Exposure
 * @property {string} enemy
 * @property {"none" | "half" | "three_quarters" | "total"} cover
 */

/**
 * @typedef {object} HandOverWanted
 */

/**
 * @typedef {object} HandedScene
 * @property {Record<string, unknown>} scene
 * @property {Array<HandedStorey>} storeys
 * @property {Record<string, string>} [tile_files]
 */

/**
 * @typedef {object} HandedStorey
 * @property {string | null} [level]
 * @property {number} [elevation]
 * @property {PlacedPicture | null} [picture]
 * @property {string} [problem]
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
 * @typedef {object} HidingCall
 * @property {string | null} [asker]
 * @property {number | null} [seq]
 * @property {Settings} [settings]
 * @property {Array<Dragged>} [dragged]
 * @property {Array<string>} [unseen]
 * @property {string} scene
 * @property {string} token
 * @property {number} [speed]
 * @property {Array<[number, number]> | null} [spaces]
 * @property {boolean} [for_player]
 * @property {Array<string>} [defeated]
 * @property {Record<string, "none" | "half" | "three_quarters" | "total">} [kept]
 */

/**
 * @typedef {object} HidingMap
 * @property {Array<[number, number]>} outline
 * @property {Array<HidingSpace>} spaces
 * @property {boolean} is_large
 * @property {Array<Exposure>} enemies
 */

/**
 * @typedef {object} HidingSpace
 * @property {number} x
 * @property {number} y
 * @property {"none" | "half" | "three_quarters" | "total"} degree
 * @property {boolean} needs_prone
 */

/**
 * @typedef {object} IgnoredShares
 * @property {number} [ignoreCoverAll]
 * @property {number} [ignoreCoverMWAK]
 * @property {number} [ignoreCoverRWAK]
 * @property {number} [ignoreCoverMSAK]
 * @property {number} [ignoreCoverRSAK]
 */

/**
 * @typedef {object} ItemPiles
 * @property {Pile | null} [data]
 */

/**
 * @typedef {object} Landscape
 * @property {"ground" | "woods"} kind
 * @property {Array<Array<[number, number]>>} rings
 * @property {string | null} level
 * @property {GroundLabel | null} label
 */

/**
 * @typedef {object} Lease
 * @property {boolean} held
 */

/**
 * @typedef {object} Lesson
 * @property {"offer" | "known" | "creatures_own" | "floor" | "ground" | "other_module" | "spell" | "scene_not_kept" | "no_way"} verdict
 * @property {Array<LessonPart>} parts
 * @property {Array<Change>} changes
 * @property {Alike | null} [alike]
 */

/**
 * @typedef {object} LessonCall
 * @property {string | null} [asker]
 * @property {string | null} [level]
 * @property {number} [elevation]
 * @property {string} scene
 * @property {number | null} [seq]
 * @property {boolean} [into_draft]
 * @property {Record<string, string>} [tile_files]
 * @property {string} decision
 * @property {"none" | "half" | "three_quarters" | "total"} degree
 */

/**
 * @typedef {object} LessonPart
 * @property {"retag" | "raise" | "confirm" | "outline" | "line"} how
 * @property {string} kind
 * @property {string} [name]
 * @property {number} [pieces]
 * @property {boolean} [taller]
 * @property {string | null} [becomes]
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
 * @property {Rise | null} [rise]
 * @property {Length | null} [branches]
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
 * @property {Record<string, "none" | "half" | "three_quarters" | "total">} obstacles
 * @property {Array<Landscape>} landscape
 */

/**
 * @typedef {object} OverlayCall
 * @property {string} scene
 * @property {boolean} [tagged_only]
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
 * @typedef {object} Pile
 * @property {boolean} [enabled]
 * @property {string} [type]
 */

/**
 * @typedef {object} PlacePicture
 * @property {string | null} [level]
 * @property {number} [elevation]
 * @property {string} scene
 * @property {PlacedPicture | null} picture
 */

/**
 * @typedef {object} PresetInfo
 * @property {string} id
 * @property {"none" | "half" | "three_quarters" | "total"} degree
 * @property {number | null} feet
 */

/**
 * @typedef {object} PutScene
 * @property {Record<string, unknown>} scene
 * @property {number} [seq]
 */

/**
 * @typedef {object} Reason
 * @property {string} id
 * @property {string} decision
 * @property {number} time
 * @property {string} reason
 * @property {Named} [user]
 * @property {number} [order]
 */

/**
 * @typedef {object} ReceivedParts
 * @property {Array<string>} ids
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
 * @typedef {object} SceneProposals
 * @property {string} scene
 * @property {Record<string, Record<string, unknown> | null>} changed
 * @property {boolean} is_whole
 */

/**
 * @typedef {object} SceneWanted
 * @property {string} scene
 */

/**
 * @typedef {object} ScenesToCome
 * @property {number} count
 */

/**
 * @typedef {object} SecretTokens
 * @property {Array<SeenObstacle>} obstacles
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
 * @property {number} [scenes]
 * @property {number} [left_out]
 * @property {string} id
 */

/**
 * @typedef {object} SendingNotice
 * @property {string} id
 * @property {"send" | "undo" | "withdraw"} action
 * @property {Preparation | null} [preparation]
 * @property {Array<Preparation> | null} [preparations]
 */

/**
 * @typedef {object} SideViewCall
 * @property {string} scene
 * @property {string} decision
 * @property {Array<boolean> | null} [seen]
 */

/**
 * @typedef {object} SimpleCover
 * @property {number} [ignoreHalfCover]
 * @property {number} [ignoreThreeQuartersCover]
 * @property {number} [ignoreAllCover]
 * @property {Upgrades} [upgradeCover]
 */

/**
 * @typedef {object} Special
 * @property {Array<"mwak" | "rwak" | "msak" | "rsak" | "save">} actions
 * @property {string | null} item
 * @property {Outcome} outcome
 */

/**
 * @typedef {object} SpecialTraits
 * @property {number} [helpersIgnoreCover]
 * @property {number} [helpersReduceCover]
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
 * @typedef {object} Upgrades
 * @property {number} [all]
 * @property {number} [attack]
 * @property {number} [save]
 */

/**
 * @typedef {object} WantedStoreys
 * @property {Array<NamedStorey>} storeys
 * @property {Array<number>} wanted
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

/**
 * @typedef {object} WholeScene
 * @property {Record<string, unknown>} scene
 */
