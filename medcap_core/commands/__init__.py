"""One module for each command of `medcap`."""
