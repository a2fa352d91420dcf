# src/view is no part of the native library, so its test compiles it.
file(GLOB view_sources CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/src/view/*.c")
unknot_add_test(web_view test_view.c ${view_sources})
