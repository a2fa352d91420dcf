# The man page and the shells' completions, which a small program makes from the table of options.

if(CMAKE_CROSSCOMPILING)
  return()
endif()

file(GLOB manual_sources CONFIGURE_DEPENDS src/cli/manual/*.c)
add_executable(unknot-manual ${manual_sources} src/cli/help.c src/cli/syntax.c)
target_link_libraries(unknot-manual PRIVATE unknot_core)

set(manual_files unknot.1 unknot.bash _unknot unknot.fish)
add_custom_command(OUTPUT ${manual_files} COMMAND unknot-manual ${manual_files} DEPENDS unknot-manual VERBATIM)
add_custom_target(manual ALL DEPENDS ${manual_files})

install(FILES "${PROJECT_BINARY_DIR}/unknot.1" DESTINATION "${CMAKE_INSTALL_MANDIR}/man1")
install(FILES "${PROJECT_BINARY_DIR}/unknot.bash" RENAME unknot
        DESTINATION "${CMAKE_INSTALL_DATADIR}/bash-completion/completions")
install(FILES "${PROJECT_BINARY_DIR}/_unknot" DESTINATION "${CMAKE_INSTALL_DATADIR}/zsh/site-functions")
install(FILES "${PROJECT_BINARY_DIR}/unknot.fish" DESTINATION "${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d")
