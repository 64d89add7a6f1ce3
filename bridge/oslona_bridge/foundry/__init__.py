"""Foundry's documents and files, and their one conversion to a rules scene."""
