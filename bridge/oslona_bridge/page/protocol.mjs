/* Generated from the bridge by `python -m tools.generate`. Do not edit. */

export * from "./portable/protocol.mjs";

/** @import { Adventure, Amend, Cancel, CoverMap, Dragged, Find, FindAt, FindInBox, FindLike, Frame, GoOn, GroundLabel, Length, MapCall, Model, ModelState, Move, NamedStorey, Outlines, Override, Phrase, PlacedPicture, Plan, PlanCall, Preparation, Proposals, Question, Rise, Roll, Search, SeenObstacle, SendToFoundry, Sent, SetUpModel, Settings, SideView, Step, StoreyName } from "./portable/protocol.mjs" */

/**
 * Each call's parameters and result.
 * @typedef {{
 *   "adventure": [Model, Adventure],
 *   "adventure.add": [SceneToOpen, AddedScenes],
 *   "adventure.add_game": [RunningGame, null],
 *   "adventure.add_path": [ScenesAt, AddedScenes],
 *   "adventure.clear": [Model, null],
 *   "adventure.go_on": [GoOn, null],
 *   "adventure.send": [SendToFoundry, Sent],
 *   "adventure.stop": [Model, null],
 *   "backup.delete": [BackupName, null],
 *   "backup.download": [BackupName, Blob],
 *   "backup.make": [Model, Backup],
 *   "backup.restore": [BackupName, RestoredBackup],
 *   "backup.restore_file": [FilePart, RestoredBackup | null],
 *   "backups": [Model, KeptBackups],
 *   "cancel": [Cancel, null],
 *   "check.dismiss": [FindingKeys, Changed],
 *   "check.mend": [Mend, Changed],
 *   "check.restore": [FindingKeys, Changed],
 *   "check.scene": [Model, Checked],
 *   "check.sides": [SidesCall, Array<SideCover>],
 *   "choices": [Model, Choices],
 *   "decision": [OneId, DecisionInFull],
 *   "decisions": [Listing, Array<Row>],
 *   "drafts": [Model, Array<ListedDraft>],
 *   "drafts.discard": [OneDraft, null],
 *   "export": [Export, Blob],
 *   "export.scene": [OneId, Blob],
 *   "find": [Find, Proposals],
 *   "find.amend": [Amend, Outlines],
 *   "find.at": [FindAt, Proposals],
 *   "find.box": [FindInBox, Proposals],
 *   "find.like": [FindLike, Proposals],
 *   "find.prepare": [Search, null],
 *   "find.tiles": [Find, Proposals],
 *   "hello": [PageKey, PageWelcome],
 *   "log.damaged": [Model, string | null],
 *   "mark": [Mark, string],
 *   "model.set_up": [SetUpModel, ModelState],
 *   "model.status": [Model, ModelState],
 *   "packages": [Model, Packages],
 *   "picture": [PictureName, Blob],
 *   "prune": [OneId, number],
 *   "scene.add": [NewToken, Changed],
 *   "scene.area": [AreaTrial, AreaSaves],
 *   "scene.carry": [Placement, DrawnToken],
 *   "scene.change": [EditorChanges, Changed],
 *   "scene.door": [OnMap, Changed],
 *   "scene.give_picture": [FilePart, Changed | null],
 *   "scene.joined_walls": [OnMap, Array<string>],
 *   "scene.map": [MapCall, CoverMap],
 *   "scene.open": [SceneToOpen, Opened],
 *   "scene.open_file": [FilePart, Opened | null],
 *   "scene.place": [Placements, Changed],
 *   "scene.plan": [PlanCall, Plan],
 *   "scene.plan_side": [PlanCall, Array<SideMove>],
 *   "scene.redo": [Model, Changed],
 *   "scene.refresh": [Model, Opened],
 *   "scene.remove": [OnMap, Changed],
 *   "scene.rule": [Trial, Tried],
 *   "scene.save": [Model, Blob],
 *   "scene.state": [Model, Changed],
 *   "scene.storey": [StoreyName, Changed],
 *   "scene.storey_picture": [Model, StoreyPicture],
 *   "scene.tag": [TagWalls, Changed],
 *   "scene.token": [EditToken, Changed],
 *   "scene.undo": [Model, Changed],
 *   "scenes": [Model, Array<SceneInPlay>],
 *   "sending.ask": [SendToFoundry, Sent],
 *   "sending.preparation": [Model, Preparation],
 *   "sending.unsent": [Model, Unsent],
 *   "setup.allow": [NamedBrowser, null],
 *   "setup.autostart": [Model, AutostartState | null],
 *   "setup.choose_folder": [NamedFolder, FoundryState],
 *   "setup.deny": [NamedBrowser, null],
 *   "setup.foundry": [Model, FoundryState],
 *   "setup.install": [Model, FoundryState],
 *   "setup.messages": [Model, string],
 *   "setup.revoke": [NamedBrowser, null],
 *   "setup.self_test": [Model, null],
 *   "setup.set_autostart": [AutostartChoice, null],
 *   "setup.state": [Model, SetupState],
 *   "setup.stop": [Model, null],
 *   "setup.zip": [Model, Blob],
 *   "summary": [Listing, Summary],
 * }} Calls
 */

/**
 * @typedef {object} Account
 * @property {"none" | "half" | "three_quarters" | "total"} degree
 * @property {number} bonus
 * @property {boolean} blocked
 * @property {boolean} close_call
 * @property {"none" | "half" | "three_quarters" | "total" | null} alternative
 * @property {number} hidden
 * @property {number | null} percent
 * @property {string | null} capped_by
 * @property {boolean} sealed_off
 * @property {Rise | null} rise
 * @property {Length | null} branches
 * @property {Array<SeenObstacle>} obstacles
 * @property {Array<Step>} steps
 * @property {[number, number]} vantage
 * @property {Array<[number, number, boolean]>} lines
 * @property {Array<Decider>} deciders
 * @property {Silhouette | null} silhouette
 * @property {[number, number] | null} target_at
 */

/**
 * @typedef {object} AddedScene
 * @property {string} name
 * @property {string | null} draft
 */

/**
 * @typedef {object} AddedScenes
 * @property {Array<AddedScene>} scenes
 * @property {Array<Phrase>} warnings
 */

/**
 * @typedef {object} AllowedBrowser
 * @property {string} id
 * @property {string} origin
 * @property {string} game
 * @property {number} time
 * @property {boolean} is_connected
 */

/**
 * @typedef {object} AreaSaves
 * @property {Array<[number, number]>} outline
 * @property {[number, number]} origin
 * @property {Array<Save>} saves
 */

/**
 * @typedef {object} AreaTrial
 * @property {string | null} [asker]
 * @property {"sphere" | "cube" | "cone" | "line"} shape
 * @property {number} feet
 * @property {[number, number]} at
 * @property {string | null} [caster]
 * @property {Settings} [settings]
 */

/**
 * @typedef {object} AutostartChoice
 * @property {boolean} is_on
 */

/**
 * @typedef {object} AutostartState
 * @property {"nothing" | "this" | "other" | "missing"} starts
 * @property {Phrase | null} problem
 */

/**
 * @typedef {object} Backup
 * @property {string} name
 * @property {number} size
 * @property {Manifest | null} manifest
 */

/**
 * @typedef {object} BackupName
 * @property {string} name
 */

/**
 * @typedef {object} Barrier
 * @property {"none" | "half" | "three_quarters" | "total"} cover
 * @property {number} feet
 * @property {"wall" | "ring" | "dome"} form
 * @property {string} name
 * @property {boolean} secret
 * @property {number | null} castAt
 */

/**
 * @typedef {object} Changed
 * @property {Array<DrawnWall> | null} walls
 * @property {Array<DrawnSolid> | null} solids
 * @property {Record<string, Record<string, unknown> | null>} obstacles
 * @property {Record<string, Record<string, unknown> | null>} proposals
 * @property {Record<string, Holder | null>} holders
 * @property {Array<DrawnToken>} tokens
 * @property {Array<NamedStorey>} storeys
 * @property {number} shown
 * @property {Record<string, number>} token_storeys
 * @property {Array<string>} elsewhere
 * @property {Array<Array<[number, number]>>} floor
 * @property {PlacedPicture | null} picture
 * @property {DraftStatus} draft
 */

/**
 * @typedef {object} Checked
 * @property {Array<CheckedFinding>} findings
 * @property {Array<string>} dismissed
 * @property {Array<NamedStorey>} storeys
 * @property {Array<NamedStorey>} unsearched
 * @property {string} units
 */

/**
 * @typedef {object} CheckedFinding
 * @property {string} kind
 * @property {"note" | "warning" | "problem"} severity
 * @property {Array<CheckedPlace>} places
 * @property {Array<Phrase>} warnings
 * @property {Array<Cure>} cures
 */

/**
 * @typedef {object} CheckedPlace
 * @property {string} key
 * @property {number} x
 * @property {number} y
 * @property {string} name
 * @property {number} feet
 * @property {Array<[number, number, number, number]>} lines
 * @property {Array<number>} storeys
 */

/**
 * @typedef {object} Choices
 * @property {Array<Game>} games
 * @property {Array<string>} scenes
 * @property {Array<string>} creatures
 */

/**
 * @typedef {object} Cure
 * @property {string} id
 * @property {boolean} of_scene
 * @property {number | null} height
 */

/**
 * @typedef {object} Decider
 * @property {string} id
 * @property {string} kind
 * @property {string} name
 * @property {"none" | "half" | "three_quarters" | "total"} ceiling
 * @property {boolean} secret
 * @property {[number, number] | null} at
 */

/**
 * @typedef {object} DecisionInFull
 * @property {Row} row
 * @property {Account | null} account
 * @property {Array<Override>} overrides
 * @property {number} rules_version
 * @property {Roll | null} roll
 * @property {Question | null} question
 * @property {Account | null} replayed
 * @property {Drawing | null} drawing
 * @property {PlacedPicture | null} picture
 * @property {SideView | null} side_view
 * @property {Array<string> | null} ends
 * @property {Array<string> | null} elsewhere
 */

/**
 * @typedef {object} Declared
 * @property {"none" | "half" | "three_quarters" | "total" | null} cover
 * @property {string | null} preset
 * @property {number | null} bottom
 * @property {number | null} top
 * @property {number | null} height
 * @property {boolean} guessed
 * @property {boolean} destroyed
 * @property {number | null} ground
 * @property {number | null} groundTo
 * @property {number | null} direction
 * @property {number | null} step
 * @property {boolean} deck
 * @property {Barrier | null} barrier
 */

/**
 * @typedef {object} DraftStatus
 * @property {string} key
 * @property {boolean} is_stored
 * @property {Phrase | null} problem
 * @property {boolean} can_undo
 * @property {boolean} can_redo
 */

/**
 * @typedef {object} Drawing
 * @property {string} name
 * @property {[number, number, number, number]} bounds
 * @property {string} grid
 * @property {number} foundry_grid
 * @property {number} space
 * @property {Array<[number, number]>} cell
 * @property {[number, number]} first_centre
 * @property {Array<DrawnWall>} walls
 * @property {Array<DrawnSolid>} solids
 * @property {Array<DrawnToken>} tokens
 */

/**
 * @typedef {object} DrawnSolid
 * @property {string} id
 * @property {string} kind
 * @property {string} name
 * @property {"none" | "half" | "three_quarters" | "total"} ceiling
 * @property {Array<Array<[number, number]>>} rings
 * @property {[number, number] | null} at
 * @property {"ground" | "woods" | null} landscape
 * @property {GroundLabel | null} label
 */

/**
 * @typedef {object} DrawnToken
 * @property {string} id
 * @property {string} name
 * @property {number} x
 * @property {number} y
 * @property {Array<[number, number]>} outline
 * @property {[number, number]} anchor
 * @property {number} side
 * @property {number} elevation
 * @property {number | null} stands_at
 * @property {boolean} active
 * @property {"tiny" | "sm" | "med" | "lg" | "huge" | "grg"} size
 */

/**
 * @typedef {object} DrawnWall
 * @property {string} id
 * @property {[number, number, number, number]} c
 * @property {string} kind
 * @property {"none" | "half" | "three_quarters" | "total"} ceiling
 * @property {boolean} door
 * @property {boolean} open
 * @property {boolean} secret
 * @property {number | null} top
 * @property {Declared | null} tag
 */

/**
 * @typedef {object} EditToken
 * @property {string} id
 * @property {string | null} [name]
 * @property {-1 | 0 | 1 | null} [side]
 * @property {"tiny" | "sm" | "med" | "lg" | "huge" | "grg" | null} [size]
 * @property {number | null} [elevation]
 * @property {string | null} [level]
 */

/**
 * @typedef {object} EditorChanges
 * @property {Array<OutlineChange>} changes
 */

/**
 * @typedef {object} Export
 * @property {Filter} [filter]
 * @property {[number, number] | null} [before]
 * @property {"csv" | "jsonl"} format
 * @property {"comma" | "semicolon"} [separator]
 */

/**
 * @typedef {object} FilePart
 * @property {string} name
 * @property {number} size
 * @property {number} offset
 * @property {string} data
 */

/**
 * @typedef {object} Filter
 * @property {string | null} [id]
 * @property {string | null} [game]
 * @property {string | null} [scene]
 * @property {string | null} [creature]
 * @property {number | null} [older_than]
 * @property {"none" | "half" | "three_quarters" | "total" | null} [degree]
 * @property {boolean} [close_call]
 * @property {boolean} [overridden]
 * @property {boolean} [unchecked]
 * @property {boolean} [changed_outcome]
 * @property {number | null} [round]
 * @property {"right" | "wrong" | null} [verdict]
 * @property {boolean} [noted]
 * @property {string | null} [search]
 */

/**
 * @typedef {object} FindingKeys
 * @property {Array<string>} keys
 */

/**
 * @typedef {object} FoundryState
 * @property {string | null} folder
 * @property {string | null} chosen
 * @property {Phrase | null} problem
 * @property {InstalledModule | null} module
 */

/**
 * @typedef {object} Game
 * @property {string} id
 * @property {string} title
 */

/**
 * @typedef {object} Holder
 * @property {Frame | null} frame
 * @property {boolean} hidden
 * @property {Array<string>} levels
 * @property {number | null} elevation
 */

/**
 * @typedef {object} InstalledModule
 * @property {string | null} version
 * @property {boolean} is_current
 */

/**
 * @typedef {object} KeptBackups
 * @property {string} folder
 * @property {Array<Backup>} backups
 */

/**
 * @typedef {object} ListedDraft
 * @property {string} key
 * @property {string} name
 * @property {SceneOrigin | null} origin
 * @property {number} saved_at
 * @property {number} changes
 * @property {Phrase | null} problem
 */

/**
 * @typedef {object} Listing
 * @property {Filter} [filter]
 * @property {[number, number] | null} [before]
 */

/**
 * @typedef {object} Manifest
 * @property {number} format
 * @property {string} oslona
 * @property {number} time
 * @property {"request" | "restore" | "migration" | "prune" | "discard"} occasion
 * @property {number} decisions
 * @property {number} drafts
 * @property {number} pictures
 */

/**
 * @typedef {object} Mark
 * @property {string} id
 * @property {"right" | "wrong" | null} [verdict]
 * @property {string} [note]
 */

/**
 * @typedef {object} Mend
 * @property {string} kind
 * @property {string} cure
 * @property {Array<string>} [places]
 */

/**
 * @typedef {object} NamedBrowser
 * @property {string} id
 */

/**
 * @typedef {object} NamedFolder
 * @property {string} folder
 */

/**
 * @typedef {object} NewToken
 * @property {-1 | 1} side
 * @property {"en" | "pl"} language
 * @property {[number, number]} near
 */

/**
 * @typedef {object} OfferedPackage
 * @property {"worlds" | "modules"} kind
 * @property {string} folder
 * @property {string} title
 */

/**
 * @typedef {object} OfferedScene
 * @property {string} key
 * @property {string} name
 * @property {string} pack
 */

/**
 * @typedef {object} OnMap
 * @property {string} id
 */

/**
 * @typedef {object} OneDraft
 * @property {string} key
 */

/**
 * @typedef {object} OneId
 * @property {string} id
 */

/**
 * @typedef {object} Opened
 * @property {Drawing} drawing
 * @property {Changed} state
 * @property {SceneOrigin} origin
 * @property {string} units
 * @property {number} units_per_space
 * @property {Settings} settings
 * @property {number} skipped
 * @property {Array<Phrase>} remarks
 * @property {Array<OfferedScene> | null} listing
 * @property {Question | null} question
 */

/**
 * @typedef {object} OutlineChange
 * @property {"obstacles" | "proposals"} collection
 * @property {string} id
 * @property {Record<string, unknown> | null} before
 * @property {Record<string, unknown> | null} after
 * @property {Array<number> | null} [place]
 */

/**
 * @typedef {object} Overruled
 * @property {string} scene
 * @property {string} kind
 * @property {string} name
 * @property {number} times
 * @property {"none" | "half" | "three_quarters" | "total"} tag
 * @property {"none" | "half" | "three_quarters" | "total"} ruled
 * @property {number} example
 * @property {boolean} learnt
 */

/**
 * @typedef {object} Packages
 * @property {Array<OfferedPackage>} packages
 * @property {Phrase | null} problem
 */

/**
 * @typedef {object} PageKey
 * @property {string} key
 */

/**
 * @typedef {object} PageWelcome
 * @property {boolean} demo
 * @property {boolean} has_own_key
 * @property {boolean} needs_setup
 * @property {Phrase | null} log_problem
 */

/**
 * @typedef {object} PictureName
 * @property {string} hash
 */

/**
 * @typedef {object} Placement
 * @property {string} id
 * @property {number} x
 * @property {number} y
 */

/**
 * @typedef {object} Placements
 * @property {Array<Placement>} places
 */

/**
 * @typedef {object} RestoredBackup
 * @property {number} decisions
 * @property {string} replaced
 */

/**
 * @typedef {object} Row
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
 * @property {"none" | "half" | "three_quarters" | "total" | null} degree
 * @property {boolean} close_call
 * @property {boolean} overridden
 * @property {string | null} reason
 * @property {boolean} changed_outcome
 * @property {boolean | null} success
 * @property {number | null} total
 * @property {number | null} against
 * @property {"right" | "wrong" | null} verdict
 * @property {string | null} note
 */

/**
 * @typedef {object} RunningGame
 * @property {string} game
 */

/**
 * @typedef {object} Save
 * @property {string} token
 * @property {Account} account
 */

/**
 * @typedef {object} SceneInPlay
 * @property {string} game
 * @property {string} title
 * @property {string} id
 * @property {string} name
 */

/**
 * @typedef {object} SceneOrigin
 * @property {"demo" | "live" | "decision" | "file" | "package"} source
 * @property {string} id
 * @property {string} game
 * @property {string} package
 * @property {string | null} file
 * @property {string | null} picture
 * @property {string} scene
 * @property {string} title
 */

/**
 * @typedef {object} SceneToOpen
 * @property {"demo" | "live" | "decision" | "file" | "package" | "draft"} source
 * @property {string} [id]
 * @property {string} [game]
 * @property {string} [package]
 * @property {string} [title]
 * @property {string | null} [file]
 * @property {string | null} [picture]
 * @property {string | null} [draft]
 * @property {StoreyName | null} [storey]
 */

/**
 * @typedef {object} ScenesAt
 * @property {string} path
 */

/**
 * @typedef {object} SetupState
 * @property {string} version
 * @property {boolean} is_first_run
 * @property {Array<"seen" | "paired" | "scene" | "roll">} steps
 * @property {Array<WaitingRequest>} requests
 * @property {Array<AllowedBrowser>} allowed
 * @property {string} code
 * @property {string} address
 * @property {boolean} is_connected
 * @property {boolean} is_module_refused
 * @property {string | null} self_test
 */

/**
 * @typedef {object} Shade
 * @property {Array<[number, number]>} corners
 * @property {string} kind
 */

/**
 * @typedef {object} SideCount
 * @property {"players" | "monsters"} side
 * @property {number} decisions
 * @property {number} covered
 * @property {number} changed
 * @property {number} overridden
 * @property {number} unchecked
 * @property {number} rolls
 * @property {number} corrections
 */

/**
 * @typedef {object} SideCover
 * @property {string} side
 * @property {number} pairs
 * @property {Record<string, number>} degrees
 */

/**
 * @typedef {object} SideMove
 * @property {string} token
 * @property {Move} move
 */

/**
 * @typedef {object} SidesCall
 * @property {string | null} [asker]
 * @property {number | null} [seq]
 * @property {Settings} [settings]
 * @property {Array<Dragged>} [dragged]
 * @property {Array<string>} [unseen]
 */

/**
 * @typedef {object} Silhouette
 * @property {number} width
 * @property {number} height
 * @property {number} measured
 * @property {Array<Shade>} shades
 */

/**
 * @typedef {object} StoreyPicture
 * @property {PlacedPicture | null} picture
 * @property {Array<Phrase>} left_out
 */

/**
 * @typedef {object} Summary
 * @property {Array<SideCount>} sides
 * @property {Array<Overruled>} overruled
 */

/**
 * @typedef {object} TagWalls
 * @property {Array<string>} ids
 * @property {WallTag} tag
 */

/**
 * @typedef {object} Trial
 * @property {Question} question
 * @property {Settings} [settings]
 * @property {"mwak" | "rwak" | "msak" | "rsak" | "save" | null} [action]
 * @property {string | null} [item]
 * @property {"none" | "half" | "three_quarters" | "total" | null} [override]
 * @property {"ruling" | "roll" | null} [log]
 */

/**
 * @typedef {object} Tried
 * @property {"none" | "half" | "three_quarters" | "total"} degree
 * @property {number} bonus
 * @property {boolean} blocked
 * @property {boolean} close_call
 * @property {"none" | "half" | "three_quarters" | "total" | null} alternative
 * @property {number} hidden
 * @property {number | null} percent
 * @property {string | null} capped_by
 * @property {boolean} sealed_off
 * @property {Rise | null} rise
 * @property {Length | null} branches
 * @property {Array<SeenObstacle>} obstacles
 * @property {Array<Step>} steps
 * @property {[number, number]} vantage
 * @property {Array<[number, number, boolean]>} lines
 * @property {Array<Decider>} deciders
 * @property {Silhouette | null} silhouette
 * @property {[number, number] | null} target_at
 * @property {SideView} side_view
 */

/**
 * @typedef {object} Unsent
 * @property {number} defaults
 * @property {number} tagged
 * @property {number} walls
 * @property {number} obstacles
 * @property {number} left_out
 * @property {boolean} was_sent
 */

/**
 * @typedef {object} WaitingRequest
 * @property {string} id
 * @property {string} code
 * @property {string} origin
 * @property {string} game
 */

/**
 * @typedef {object} WallTag
 * @property {string | null} [preset]
 * @property {"none" | "half" | "three_quarters" | "total" | null} [cover]
 * @property {number | null} [bottom]
 * @property {number | null} [top]
 */
