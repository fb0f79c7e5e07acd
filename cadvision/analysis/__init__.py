"""The stages that lead from a sheet to a take-off."""
