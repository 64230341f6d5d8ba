"""The worlds that come with Goldsmith, one folder each."""
