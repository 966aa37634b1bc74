"""Images with their captions and concepts."""
