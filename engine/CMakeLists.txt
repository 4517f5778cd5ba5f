# Each layer uses only those above it.
loopwright_library(base base fmt::fmt)
loopwright_library(target target lw_base)
