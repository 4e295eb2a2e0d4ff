# Installs the program with its bash completion, the sample patterns, the manual and the man page.
install(TARGETS ndlife-cli)
add_dependencies(ndlife-installable ndlife-cli)
install(FILES scripts/completion.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME ndlife)
install(DIRECTORY data DESTINATION ${CMAKE_INSTALL_DATADIR}/ndlife)
install(DIRECTORY docs/ DESTINATION ${CMAKE_INSTALL_DOCDIR})

if(NOT CMAKE_CROSSCOMPILING) # the page is made by running the program
  set(man_page ${PROJECT_BINARY_DIR}/ndlife.1)
  set(man_script ${PROJECT_SOURCE_DIR}/scripts/make_man_page.sh)
  add_custom_command(
    OUTPUT ${man_page}
    COMMAND ${man_script} $<TARGET_FILE:ndlife-cli> ${man_page}
    DEPENDS ndlife-cli ${man_script}
    COMMENT "Writing the man page"
    VERBATIM)
  add_custom_target(ndlife-manual ALL DEPENDS ${man_page})
  add_dependencies(ndlife-installable ndlife-manual)
  install(FILES ${man_page} DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
endif()
