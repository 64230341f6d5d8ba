"""Form fields for a world's tools and columns, and its values as pages show them."""
