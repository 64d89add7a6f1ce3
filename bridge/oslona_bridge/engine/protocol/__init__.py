"""The JSON-RPC protocol between the module and the bridge. Changes to it are additive only."""
