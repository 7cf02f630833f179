"""Questions to the graph. They read the index directly and load neither NetworkX nor numpy, to start quickly."""
