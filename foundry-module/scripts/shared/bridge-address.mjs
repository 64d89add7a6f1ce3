/** Where the module looks for the bridge. A bridge that installs the module writes its own address here. */
export const DEFAULT_ADDRESS = "ws://127.0.0.1:30330";
