# Each layer uses only those above it.
loopwright_library(base base fmt::fmt)
loopwright_library(ir ir lw_base)
loopwright_library(target target lw_base)
loopwright_library(pipeline pipeline lw_ir)
loopwright_library(lower lower lw_pipeline)
loopwright_library(analysis analysis lw_lower)
