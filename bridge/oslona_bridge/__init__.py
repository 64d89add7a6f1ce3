"""Everything between Foundry and the rules: documents, protocol, live tables, log, review page, command line."""
