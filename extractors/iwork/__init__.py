"""Pages, Numbers and Keynote, whose content is Protocol Buffers messages since 2013."""
