// Each asks `leafward __complete` with the words up to the cursor, and offers files if that prints nothing.
// No space follows `kind/`, since a name comes next.
export const SCRIPTS = {
  bash: `_leafward() {
  local candidate
  COMPREPLY=()
  while IFS= read -r candidate; do COMPREPLY+=("$candidate"); done \\
    < <(leafward __complete -- "\${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null)
  if [[ \${COMPREPLY[0]-} == */ ]]; then compopt -o nospace 2>/dev/null; fi
}
complete -o default -F _leafward leafward`,

  zsh: `#compdef leafward
_leafward() {
  local -a candidates=(\${(f)"$(leafward __complete -- "\${(@)words[2,CURRENT]}" 2>/dev/null)"})
  if (( $#candidates == 0 )); then _files
  elif [[ $candidates[1] == */ ]]; then compadd -S '' -a candidates
  else compadd -a candidates
  fi
}
if [[ $funcstack[1] == _leafward ]]; then _leafward; else compdef _leafward leafward; fi`,

  fish: `function __leafward_complete
  set -l current (commandline -ct)
  set -l candidates (leafward __complete -- (commandline -opc)[2..] "$current" 2>/dev/null)
  if set -q candidates[1]; printf '%s\\n' $candidates; else; __fish_complete_path "$current"; end
end
complete -c leafward -f -a '(__leafward_complete)'`,
};
