# CPack runs this on the installed files, to put them where Debian has them.

set(share ${CPACK_TEMPORARY_DIRECTORY}/usr/share)

file(RENAME ${share}/zsh/site-functions ${share}/zsh/vendor-completions)

execute_process(COMMAND gzip -9n ${share}/man/man1/stowage.1 COMMAND_ERROR_IS_FATAL ANY)
file(CREATE_LINK stowage.1.gz ${share}/man/man1/kubectl-stowage.1.gz SYMBOLIC)

file(MAKE_DIRECTORY ${share}/doc/stowage)
file(COPY_FILE ${share}/stowage/docs/licence.md ${share}/doc/stowage/copyright)
file(CREATE_LINK ../../stowage/docs ${share}/doc/stowage/manual SYMBOLIC)
