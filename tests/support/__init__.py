"""Servers, models and builders that several tests share."""
