"""Scenes, rulings and cover maps, drawn."""
