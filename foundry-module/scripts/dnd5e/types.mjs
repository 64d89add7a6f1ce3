/** The parts of dnd5e's objects that the module reads. fvtt-types knows only Foundry's own. */

/**
 * @typedef {object} ArmorClass
 * @property {number | null} [value]  Cover included, unless the AC is fixed.
 * @property {number} [cover]
 * @property {string} [calc]  "flat" fixes the AC in 5.x.
 * @property {number | null} [flat]
 * @property {number | null} [override]  Fixes the AC in 6.x.
 * @property {number} [min]
 * @property {number} [base]
 * @property {number} [shield]
 * @property {number} [bonus]
 */

/**
 * @typedef {object} Effect5e
 * @property {string} id
 * @property {string} name
 * @property {string} type
 * @property {string | null} origin  The uuid of what bestowed it.
 * @property {boolean} disabled
 * @property {boolean} [isAppliedEnchantment]
 * @property {Set<string>} statuses
 */

/** @typedef {{walk?: number, fly?: number, swim?: number}} Speeds */

/**
 * @typedef {object} Actor5e
 * @property {string} id
 * @property {string} uuid
 * @property {string} type
 * @property {string} img
 * @property {boolean} hasPlayerOwner
 * @property {Set<string>} statuses
 * @property {TokenDocument | null} token  Set for the actor of an unlinked token.
 * @property {Collection<Item5e>} items
 * @property {Collection<Effect5e>} effects
 * @property {Record<string, any>} flags
 * @property {{
 *   attributes?: {ac?: ArmorClass, hp?: {value: number | null},
 *     movement?: Speeds & {speeds?: Speeds, hover?: boolean, units?: string | null}},
 *   details?: {type?: {value?: string, custom?: string}},
 *   traits?: {size?: string},
 * }} system
 * @property {(linked?: boolean, asDocuments?: boolean) => TokenDocument[]} getActiveTokens
 * @property {(config: object, dialog: object, message: object) => Promise<unknown>} rollSavingThrow
 */

/**
 * @typedef {object} Item5e
 * @property {string} id
 * @property {string} uuid
 * @property {string} name
 * @property {string} type
 * @property {string} identifier
 * @property {boolean} areEffectsSuppressed
 * @property {boolean} isOwner
 * @property {Record<string, any>} flags
 * @property {Collection<Effect5e>} effects
 * @property {{source?: {rules?: string}, type?: {value?: string}, activities?: Collection<Activity>, properties?: Set<string>}} system
 * @property {object} _source
 * @property {(scope: string, key: string, value: unknown) => Promise<unknown>} setFlag
 */

/**
 * @typedef {object} Activity
 * @property {string} id
 * @property {string} uuid
 * @property {string} type
 * @property {Item5e} item
 * @property {Actor5e | null} actor
 * @property {{units?: string, value?: number | null, reach?: number | null}} [range]
 * @property {{template?: {type?: string, count?: number, size?: number, units?: string}, affects?: {type?: string}}} [target]
 * @property {{spellSlot?: boolean}} [consumption]
 * @property {{ability: Set<string>}} [save]
 * @property {{dnd5e?: {dependentOn?: string}}} [flags]  It names the enchantment that added the activity.
 * @property {{ignoreFullCover?: boolean}} [midiProperties]
 * @property {(attackMode?: string) => string} getActionType
 * @property {(...configs: object[]) => Promise<unknown>} use
 * @property {(config: object) => Promise<unknown>} rollAttack
 */

/**
 * One target of an attack, as the chat card scores it. 5.x has `uuid`, the actor's; 6.x has `actor` and `token`.
 * @typedef {{name: string, img: string, ac: number | null, uuid?: string, actor?: string, token?: string}} Row
 */

/**
 * @typedef {object} RollProcess
 * @property {string[]} [hookNames]
 * @property {Activity | Actor5e} [subject]
 * @property {string} [ability]
 * @property {boolean} [isConcentration]
 * @property {string} [attackMode]
 * @property {number | null} [target]
 * @property {Event} [event]
 * @property {Array<{parts?: string[], data?: Record<string, any>, options?: Record<string, any>}>} [rolls]
 * @property {{itemCardUuid?: string}} [midiOptions]
 * @property {Workflow} [workflow]
 */

/**
 * What a caller passes to `use`. These fields are all midi-qol's.
 * @typedef {object} Usage
 * @property {{targetsToUse?: Set<Token | TokenDocument>, targetUuids?: string[], ignoreUserTargets?: boolean}} [midiOptions]
 * @property {Workflow} [workflow]
 * @property {{relaunched?: boolean}} [useRelaunch]
 */

/**
 * One use, as midi-qol follows it.
 * @typedef {object} Workflow
 * @property {Activity} activity
 * @property {Iterable<Token>} targets
 * @property {(targets: Set<Token | TokenDocument>) => void} setTargets
 * @property {string} [itemCardUuid]
 * @property {D20Roll} [attackRoll]
 * @property {Activity} [saveActivity]
 * @property {D20Roll[]} [saveResults]
 * @property {Record<string, {saveRoll?: D20Roll, rollDC?: number}>} [targetSaveDetails]  By each token's uuid.
 */

/**
 * @typedef {object} MidiServices
 * @property {(service: string, id: string, provider: object, options: {label: string}) => void} register
 * @property {(service: string, id: string) => boolean} isProvider
 * @property {(service: string) => Array<{id: string}>} providers
 */

/** @typedef {{data?: Record<string, any>, document?: ChatMessage}} MessageConfig */

/**
 * @typedef {object} D20Roll
 * @property {number} total
 * @property {boolean} isCritical
 * @property {boolean} isFumble
 * @property {Record<string, any>} options
 * @property {Record<string, any>} data
 * @property {{options: Record<string, any>}} d20
 * @property {object[]} terms
 * @property {() => string} resetFormula
 */

/**
 * @typedef {object} RollDialog
 * @property {RollProcess} config
 * @property {D20Roll[]} rolls
 * @property {HTMLElement} element
 * @property {boolean} rendered
 * @property {() => void} rebuild
 */

/** @typedef {ChatMessage & {getAssociatedActivity?: () => Activity | undefined}} Card */

export {};
