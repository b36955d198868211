"""The models that turn a cartridge's text into vectors."""
