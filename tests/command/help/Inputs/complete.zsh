# complete.zsh FOLDER TEXT: types TEXT and a tab into a real zsh, and prints the line it becomes.
zmodload zsh/zpty
zpty shell zsh -f -i
zpty -w shell "fpath=($1 \$fpath); autoload compinit; compinit -u -D"
zpty -w shell 'profctl() { print -r -- "offers: $*." }'
zpty -w shell "$2"$'\t'
zpty -r shell output '*offers: [a-z]*.*'
print -r -- $output
zpty -d shell
