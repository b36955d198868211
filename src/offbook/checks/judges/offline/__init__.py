"""The judges that run on small local classifiers. See docs/judges.md."""
