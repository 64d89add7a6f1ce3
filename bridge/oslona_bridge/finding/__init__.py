"""Cover that is only painted on a map. `finder.Finder` is the way in, and docs/finding.md describes the method."""
