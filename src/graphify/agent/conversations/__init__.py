"""A conversation's one journal note: `reading` a transcript, finding its `conclusions`, and `saving` them."""
