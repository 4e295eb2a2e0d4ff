# Bash completion for ndlife. It reads the program's own help, so it knows every command and option.

_ndlife_commands() { "$1" --help 2>/dev/null | sed -n '/^Usage:/,/^$/s/^  ndlife \([a-z]*\).*/\1/p'; }

# _ndlife_row HELP OPTION: what the help says after the option's name.
_ndlife_row() { sed -nE "s/^  ($2, --[a-z-]+|(-., |    )$2) //p" <<<"$1"; }

# _ndlife_choices HELP OPTION: the words listed in a meaning such as "gpu, cpu, an index or part of a name (...)".
_ndlife_choices() {
    local meaning
    if [[ $2 == --print ]]; then
        meaning=$(sed -n '/^Fields/,/^$/s/^  //p' <<<"$1")
    else
        read -r _ meaning < <(_ndlife_row "$1" "$2")
    fi
    [[ ! $meaning =~ ^as\ for\ (--[a-z-]+) ]] || _ndlife_choices "$1" "${BASH_REMATCH[1]}"
    meaning=${meaning%% (*}
    meaning=${meaning##*: }
    meaning=${meaning// or /, }
    tr ',' '\n' <<<"$meaning" | sed -nE 's/^ *([a-z][a-z0-9_-]*)$/\1/p'
}

_ndlife() {
    local program=${1/#\~/$HOME} word=$2 previous=$3 commands command='' typed help words='' value=''
    commands=$(_ndlife_commands "$program")
    for typed in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
        [[ -n $command || $'\n'$commands$'\n' != *$'\n'"$typed"$'\n'* ]] || command=$typed
    done
    help=$("$program" ${command:+"$command"} --help 2>/dev/null)

    # Bash splits --engine=cpu into three words.
    [[ $previous != = ]] || previous=${COMP_WORDS[COMP_CWORD - 2]}
    [[ $word != = ]] || word=
    [[ ! $previous =~ ^-[A-Za-z-]+$ ]] || read -r value _ < <(_ndlife_row "$help" "$previous")

    if [[ $value =~ ^[A-Z]+$ ]]; then
        [[ $value == PATH ]] || words=$(_ndlife_choices "$help" "$previous")
        [[ $value == PATH ]] || compopt +o default 2>/dev/null
    elif [[ $word == -* ]]; then
        words=$(sed -nE 's/^  (-., |    )(--[a-z-]+).*/\2/p' <<<"$help")
    elif [[ -z $command ]]; then
        words=$commands
    fi
    COMPREPLY=() # with none, bash offers files
    while read -r typed; do COMPREPLY+=("$typed"); done < <(compgen -W "$words" -- "$word")
}

complete -o default -F _ndlife ndlife
