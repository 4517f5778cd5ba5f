loopwright_library(lessons . lw_live)
