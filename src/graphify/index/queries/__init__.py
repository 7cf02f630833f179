"""The methods of `Index`, by subject. They are all that other packages know of its tables."""
