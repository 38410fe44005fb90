# shellcheck shell=bash

_genpipe() {
    local -a words=() rows
    local word typed glue=''

    # bash has split words at each = and :, so they are joined again.
    for word in "${COMP_WORDS[@]:1:COMP_CWORD}"; do
        if ((${#words[@]} > 0)) && [[ $word == [=:] || (-n $glue && -n $word) ]]; then
            words[-1]+=$word
        else
            words+=("$word")
        fi
        [[ $word == [=:] ]] && glue=yes || glue=''
    done
    _genpipe_offer "${words[@]}"

    typed=${words[-1]}
    [[ $typed != --*=* ]] || typed=${typed#*=}
    COMPREPLY=()
    if [[ ${rows[*]} == @file ]]; then
        compopt -o default
    elif [[ ${rows[*]} != @text ]]; then
        for word in "${rows[@]%%:*}"; do
            [[ $word != "$typed"* ]] || COMPREPLY+=("$word")
        done
    fi
}

complete -F _genpipe genpipe
