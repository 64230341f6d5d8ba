"""Kills and restarts the parts of a busy site, then checks that nothing was lost, stuck or doubled."""
