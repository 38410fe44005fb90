# shellcheck shell=bash

# Sets rows to what may stand at the last of the words, which are those after the program's name.
# Both bash and zsh read this.
_genpipe_offer() {
    local stage=genpipe position=1 option='' ended='' starts=yes
    local -a more
    while (($# > 1)); do
        if [[ $1 == '!' ]]; then
            stage=genpipe option='' starts=no
        elif [[ -n $option ]]; then
            option=''
        elif [[ $stage == genpipe && $1 != -* ]]; then
            stage=$1 position=1 ended=''
        elif [[ $stage != genpipe && (-n $ended || $1 != --*) ]]; then
            position=$((position + 1))
        elif [[ $1 == -- ]]; then
            ended=yes
        else
            _genpipe_table "$stage $1"
            ((${#rows[@]} == 0)) || option=$1
        fi
        shift
    done

    if [[ -n $option ]]; then
        _genpipe_table "$stage $option"
    elif [[ $stage == genpipe && ($1 != -* || $starts == no) ]]; then
        _genpipe_table stages
        [[ $starts == no ]] || rows+=('help:Describes a stage or a function.')
    elif [[ $stage == help ]]; then
        _genpipe_table functions
        more=("${rows[@]}" 'expressions:Values and operators.' 'functions:All of them.')
        _genpipe_table stages
        rows+=("${more[@]}")
    elif [[ -z $ended && $1 == --*=* ]]; then
        _genpipe_table "$stage ${1%%=*}"
    elif [[ -z $ended && $1 == -* ]]; then
        _genpipe_table "$stage options"
    else
        _genpipe_table "$stage argument $position"
    fi
}
