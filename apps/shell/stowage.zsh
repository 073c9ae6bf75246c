#compdef stowage kubectl-stowage
# Completion of stowage for zsh. The command itself says what may come next.

local -a given reply offers
local line found=1

given=("${(@Q)words[2,CURRENT-1]}")
# What follows the sign of --allow=job or NAME=FILE is completed as the option's value.
if compset -P 1 '--*='; then given+=("${IPREFIX%=}"); fi
if [[ $given[-1] == -* ]]; then compset -P 1 '*='; fi
reply=("${(@f)$(${(Q)~words[1]} __complete "${given[@]}" "$PREFIX" 2>/dev/null)}")

for line in "${(@)reply[1,-2]}"; do offers+=("${line/$'\t'/:}"); done
((${#offers})) && _describe stowage offers && found=0
[[ $reply[-1] == :0 ]] && _files && found=0
return found
