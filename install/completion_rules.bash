# shellcheck shell=bash
# Completes harness's commands and options. Cases, variants, parameters and devices are the
# program's own answers. It needs nothing from the bash-completion package.
#
# The build adds three functions from the program's tables: _harness_commands, _harness_options
# COMMAND, and _harness_takes WORD, which prints what follows an option or command, as in --help.

# Runs the program that is being completed. A checkout's launcher could install and build, so its
# finished build is asked instead.
_harness_ask() {
    local program=${words[0]/#\~\//$HOME/}
    if [[ -f ${program%/*}/ci/setup ]]; then
        program=${HARNESS_BUILD:-${program%/*}/build}/harness
    fi
    "$program" "$@" 2>/dev/null
}

_harness_cases() {
    _harness_ask "${loads[@]}" cases | awk '{ print $1 }'
}

# The names in one section of `harness cases CASE`, for the cases on the line, each followed by $2.
_harness_listed() {
    local name
    for name in $(_harness_cases); do
        [[ " ${arguments[*]} " == *" $name "* || ${arguments[0]:-all} == all ]] || continue
        _harness_ask "${loads[@]}" cases "$name" | awk -v title="$1" -v end="$2" \
            '/^[^ ]/ { inside = $0 == title } inside && /^  [^ ]/ { print $1 end }'
    done | sort -u
}

# Bash replaces only what follows the last = or : of a word.
_harness_offer() {
    local choice kept=${word%"${word##*[=:]}"}
    for choice; do
        if [[ $choice == "$word"* ]]; then COMPREPLY+=("${choice#"$kept"}"); fi
    done
}

# shellcheck disable=SC2046,SC2086 # the program's names are single words
_harness_value() {
    local takes
    takes=$(_harness_takes "$1")
    case $takes in
    [[:lower:]]*) _harness_offer ${takes//|/ } ;;
    SEL) _harness_offer cuda opencl $(_harness_ask devices | awk '$1 ~ /^[a-z]+:[0-9]+$/ { print $1 }') ;;
    GLOB) _harness_offer $(_harness_listed variants '') ;;
    NAME=*)
        compopt -o nospace 2>/dev/null
        _harness_offer $(_harness_listed parameters '=')
        ;;
    *METRIC=*)
        compopt -o nospace 2>/dev/null
        _harness_offer $(_harness_listed metrics '=' | grep -vx rate=)
        ;;
    *CASE*) _harness_offer $(_harness_cases) ;;
    FILE* | MODULE) compopt -o default 2>/dev/null ;;
    DIR* | BASE*) compopt -o dirnames 2>/dev/null ;;
    esac
}

# shellcheck disable=SC2046 # as above
_harness() {
    # COMP_WORDS is cut at = and :, so the line is split again, at blanks alone.
    local words arguments=() loads=() option='' each word line=${COMP_LINE:0:COMP_POINT}
    # shellcheck disable=SC2162 # a backslash keeps a blank in its word
    read -a words <<<"$line."
    word=${words[-1]%.}
    for each in "${words[@]:1:${#words[@]}-2}"; do
        if [[ -n $option ]]; then
            if [[ $option == --load ]]; then loads+=(--load "$each"); fi
            option=
        elif [[ $each != -* ]]; then
            arguments+=("$each")
        elif [[ -n $(_harness_takes "$each") ]]; then
            option=$each
        fi
    done
    if [[ -z $option && $word == --*=* ]]; then
        option=${word%%=*} word=${word#*=}
    fi

    COMPREPLY=()
    if [[ -n $option ]]; then
        _harness_value "$option"
    elif [[ $word == -* ]]; then
        _harness_offer $(_harness_options "${arguments[0]:-}")
    elif ((${#arguments[@]})); then
        _harness_value "${arguments[0]}"
    else
        _harness_offer $(_harness_commands) $(_harness_cases)
    fi
    return 0
}

complete -F _harness harness
