"""Cover maps, move plans and the scene check, in pixels and ids."""
