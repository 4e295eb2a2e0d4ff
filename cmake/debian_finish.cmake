# CPack runs this on the staged files. Debian compresses man pages, and the maker's umask must not hide folders.
file(GLOB_RECURSE man_pages ${CPACK_TEMPORARY_DIRECTORY}/*/ndlife.1)
foreach(page ${man_pages})
  execute_process(COMMAND gzip -9n ${page} COMMAND_ERROR_IS_FATAL ANY)
endforeach()
execute_process(COMMAND chmod -R go=rX ${CPACK_TEMPORARY_DIRECTORY} COMMAND_ERROR_IS_FATAL ANY)
