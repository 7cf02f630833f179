"""Models that add to a product which works without them."""
