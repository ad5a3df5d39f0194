/**
 * The scripts know no command. At each Tab they ask the installed program, so a saved one never goes stale. Where it has
 * nothing to offer, the shell completes file names.
 */
export const SHELLS = {
  bash: {
    setUp: 'in ~/.bashrc: eval "$(toolgate completion bash)"',
    script: `_toolgate() {
  local word rest
  COMPREPLY=()
  while IFS=$'\\t' read -r word rest; do
    # Bash replaces only what follows the "=" of --option=value.
    [[ $COMP_WORDBREAKS == *=* ]] && word=\${word#*=}
    COMPREPLY+=("$word")
  done < <(command toolgate completion candidates -- "\${COMP_LINE:0:COMP_POINT}" 2>/dev/null)
}
complete -o default -F _toolgate toolgate
`,
  },
  zsh: {
    setUp: 'in ~/.zshrc, after compinit: eval "$(toolgate completion zsh)"',
    script: `_toolgate() {
  local -a found
  found=(\${(f)"$(command toolgate completion candidates -- "\${(j: :)words[1,CURRENT-1]} $IPREFIX$PREFIX" 2>/dev/null)"})
  if (( $#found )); then
    found=("\${(@)found//$'\\t'/:}")
    _describe toolgate found
  else
    _files
  fi
}
compdef _toolgate toolgate
`,
  },
  fish: {
    setUp: 'in ~/.config/fish/config.fish: toolgate completion fish | source',
    script: `function __toolgate_complete
  set -l found (command toolgate completion candidates -- (commandline -cp | string collect) 2>/dev/null)
  if set -q found[1]
    printf '%s\\n' $found
  else
    __fish_complete_path (commandline -ct)
  end
end
complete -c toolgate -f -a '(__toolgate_complete)'
`,
  },
};
