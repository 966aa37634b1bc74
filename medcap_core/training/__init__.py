"""Training a configuration on a corpus."""
