# Has the command PROFCTL print its manual pages and completion scripts into the folder SHARE.
function(write_output file)
  get_filename_component(folder "${SHARE}/${file}" DIRECTORY)
  file(MAKE_DIRECTORY "${folder}")
  execute_process(COMMAND "${PROFCTL}" help ${ARGN} OUTPUT_FILE "${SHARE}/${file}"
                  COMMAND_ERROR_IS_FATAL ANY)
endfunction()

write_output(bash-completion/completions/profctl --completion bash)
write_output(zsh/site-functions/_profctl --completion zsh)
write_output(man/man1/profctl.1 --man)
file(STRINGS "${SHARE}/man/man1/profctl.1" references REGEX "^\\.BR profctl")
foreach(reference IN LISTS references)
  string(REGEX REPLACE ".*-([a-z]+) .*" "\\1" command "${reference}")
  write_output(man/man1/profctl-${command}.1 --man ${command})
endforeach()
