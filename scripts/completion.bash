# Bash completion for ndlife. It reads the program's own help, so it knows every command and option.

_ndlife_commands() { "$1" --help 2>/dev/null | sed -n '/^Usage:/,/^$/s/^  ndlife \([a-z]*\).*/\1/p'; }

# _ndlife_row HELP OPTION: the name of the option's value and its meaning, or nothing if it takes no value.
_ndlife_row() { sed -nE "s/^  ($2, --[a-z-]+|(-., |    )$2) ([^ ])/\3/p" <<<"$1"; }

# _ndlife_choices HELP OPTION: the values that its meaning lists, as in "gpu, cpu, an index or part of a name (...)".
# The meaning of a NAME is all such words.
_ndlife_choices() {
    local value meaning separator=', | or '
    read -r value meaning < <(_ndlife_row "$1" "$2")
    [[ $value != FIELD ]] || meaning=$(sed -n '/^Fields/,/^$/s/^  //p' <<<"$1")
    [[ $value != NAME ]] || separator=',? (or )?'
    sed -E "s/ \(.*//; s/$separator/\n/g" <<<"$meaning" | grep -E '^[a-z][a-z0-9_-]*$'
}

_ndlife() {
    local program=${1/#\~/$HOME} word=$2 previous=$3 commands command='' typed help words='' value=''
    commands=$(_ndlife_commands "$program")
    for typed in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
        [[ -n $command || $'\n'$commands$'\n' != *$'\n'"$typed"$'\n'* ]] || command=$typed
    done
    help=$("$program" ${command:+"$command"} --help 2>/dev/null | sed -z 's/,\n \{20,\}/, /g') # with lists unwrapped

    # Bash splits --engine=cpu into three words.
    [[ $previous != = ]] || previous=${COMP_WORDS[COMP_CWORD - 2]}
    [[ $word != = ]] || word=
    [[ ! $previous =~ ^-[A-Za-z-]+$ ]] || read -r value _ < <(_ndlife_row "$help" "$previous")

    if [[ $value == PATH || $value == FILE* ]]; then
        words=
    elif [[ -n $value ]]; then
        words=$(_ndlife_choices "$help" "$previous")
        compopt +o default 2>/dev/null
    elif [[ $word == -* ]]; then
        words=$(sed -nE 's/^  (-., |    )(--[a-z-]+).*/\2/p' <<<"$help")
    elif [[ -z $command ]]; then
        words=$commands
    fi
    COMPREPLY=() # with none, bash offers files
    while read -r typed; do COMPREPLY+=("$typed"); done < <(compgen -W "$words" -- "$word")
}

complete -o default -F _ndlife ndlife
