"""Pictures and the HTML viewer."""
