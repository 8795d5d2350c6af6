# shellcheck shell=bash
# The program itself knows its options; its exit status says whether file names fit too.
_cascade_lab_cli() {
  local cur words cword candidates
  _init_completion -n '=:' || return
  candidates=$("$1" complete "${words[@]:1:cword}" 2>/dev/null) || compopt -o default
  mapfile -t COMPREPLY < <(printf '%s' "$candidates")
  [[ ${COMPREPLY[0]:-} != *= ]] || compopt -o nospace
  # Bash replaces only what follows the last = or : that was typed.
  local kept=${cur%"${cur##*[=:]}"}
  COMPREPLY=("${COMPREPLY[@]#"$kept"}")
}
complete -F _cascade_lab_cli cascade-lab-cli
