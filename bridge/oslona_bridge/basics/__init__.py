"""What every other folder needs: errors, limits, field types and JSON text."""
