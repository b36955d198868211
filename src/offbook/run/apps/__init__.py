"""Runs on an application that holds its own conversations, reached through an adapter."""
