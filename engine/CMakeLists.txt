# Each layer uses only those above it.
loopwright_library(base base fmt::fmt)
