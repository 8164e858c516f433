"""What JSON, XML, vCard and databases share: records, fields and the files kept in them."""
