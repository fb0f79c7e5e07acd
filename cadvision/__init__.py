"""Symbol spotting in CAD floor plans and boundary finding in noisy images."""
