"""Pass rates and other figures from finished trials, and the page that shows them."""
