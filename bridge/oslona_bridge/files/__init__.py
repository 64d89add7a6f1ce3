"""Scene files as GMs have them: exports of every Foundry version, NeDB packs and Universal VTT."""
