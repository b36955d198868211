"""Servers that speak OpenAI's protocol, each with its own address and its own traps."""
