
local -a rows
_genpipe_offer "${(@)words[2,CURRENT-1]}" "$PREFIX"
[[ $PREFIX != --*=* ]] || compset -P 1 '*='
case ${rows[*]} in
@file) _files ;;
@text | '') return 1 ;;
*) _describe genpipe rows ;;
esac
