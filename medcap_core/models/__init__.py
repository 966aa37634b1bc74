"""Encoders, classifiers, the LSTM and the checkpoint format."""
