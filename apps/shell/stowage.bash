# shellcheck shell=bash
# Completion of stowage for bash. The command itself says what may come next.

_stowage() {
  local words=() word line offers=() files=false
  # A redirection takes a file, whatever the command.
  [[ ${COMP_WORDS[COMP_CWORD - 1]} != *[\<\>] ]] || return 0
  # Bash splits --allow=job and NAME=FILE at the sign. What follows it is completed as the option's value.
  for word in "${COMP_WORDS[@]:1:COMP_CWORD}"; do
    if [[ $word == = && ${#words[@]} -gt 0 ]]; then
      [[ ${words[-1]} == -* ]] || unset 'words[-1]'
    else
      words+=("${word#[\"\']}")
    fi
  done
  [[ ${COMP_WORDS[COMP_CWORD]} != = ]] || words+=("")

  while IFS= read -r line; do
    case $line in
      :0) files=true ;;
      :*) ;;
      *) offers+=("${line%%$'\t'*}") ;;
    esac
  done < <("${COMP_WORDS[0]/#\~/$HOME}" __complete "${words[@]}" 2>/dev/null)

  COMPREPLY=("${offers[@]}")
  $files || compopt +o default 2>/dev/null || true
}

complete -o default -F _stowage stowage kubectl-stowage
