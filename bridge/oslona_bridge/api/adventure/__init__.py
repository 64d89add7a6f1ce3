"""Preparing a whole adventure: queueing its scenes, searching them unattended, and listing what is left to do."""
