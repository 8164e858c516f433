"""Running text: from bytes, markup or positions on a page to blocks."""
