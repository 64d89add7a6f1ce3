"""Cover that is only painted on a map. `finder.Finder` is the way in, and docs/finding-model.md has the method."""
