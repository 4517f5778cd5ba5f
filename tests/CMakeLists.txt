find_package(GTest REQUIRED)
include(GoogleTest)

if(LOOPWRIGHT_WINDOW)
    loopwright_test(panes unit/panes lw_view_listing lw_view_loops lw_view_profile)
endif()
loopwright_test(base unit/base lw_base)
loopwright_test(ir unit/ir lw_ir)
