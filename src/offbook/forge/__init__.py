"""Making a cartridge from sources: collect, chunk, embed, certify."""
