"""Render a whole note for reading, as a tree of elements that a page builds without parsing any HTML.

`outline` cuts the note into blocks and parts, `blocks` and `properties` make their elements, and `inline` makes those
within a line. All are given quotable text only.
"""
