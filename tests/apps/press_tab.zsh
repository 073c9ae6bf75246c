# Usage: zsh -f press_tab.zsh COMPLETION COMMAND FOLDER ARGUMENTS...
# In a real interactive zsh in FOLDER, types COMMAND and each of ARGUMENTS, presses Tab, and prints what they became.

cd $3
mkdir functions
cp $1 functions/_stowage
cat >.zshrc <<'END'
fpath=($PWD/functions $fpath)
autoload -U compinit && compinit -u -D
report() { print -r -- ${BUFFER#* } >>typed; BUFFER=; print reported }
zle -N report
bindkey '^T' report
print ready
END

zmodload zsh/zpty
zpty shell "ZDOTDIR=${(q)PWD} TERM=vt100 zsh -d -i"
zpty -r shell line '*ready*'
for arguments in "${@:4}"; do
  zpty -w -n shell "${(q)2} $arguments"$'\t\C-T'
  zpty -r shell line '*reported*'
done
zpty -d shell
cat typed
