"""Running question files and comparing strategies."""
