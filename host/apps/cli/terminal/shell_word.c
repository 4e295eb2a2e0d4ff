#include "apps/cli/terminal/shell_word.h"

#include "apps/cli/terminal/printable.h"

#include <ctype.h>
#include <string.h>

static bool is_plain(char byte) {
    return (unsigned char)byte >= 0x80 || isalnum((unsigned char)byte) || strchr("+,-./:=@_", byte);
}

static bool is_printable(const char *text) {
    for (struct character next; *text; text += next.bytes) {
        next = character_at(text);
        if (!next.is_printable) return false;
    }
    return true;
}

/* Every POSIX shell has printf, but $(...) drops final newlines. $'...' keeps them, but dash lacks it. */
static void spell_in_octal(char *out, const char *prefix, const char *path) {
    bool ends_in_newline = path[strlen(path) - 1] == '\n';
    out = stpcpy(stpcpy(out, ends_in_newline ? "$'" : "\"$(printf '"), prefix);
    for (; *path; path++)
        out += sprintf(out, is_plain(*path) && (unsigned char)*path < 0x80 ? "%c" : "\\%03o", (unsigned char)*path);
    stpcpy(out, ends_in_newline ? "'" : "')\"");
}

struct shell_word shell_word(const char *path) {
    if (strlen(path) >= PATH_MAX) return (struct shell_word){"PATH"};
    struct shell_word word = {""};
    const char *prefix = *path == '-' ? "./" : ""; /* or it would be taken for an option */
    if (!is_printable(path)) {
        spell_in_octal(word.text, prefix, path);
        return word;
    }
    for (char *out = stpcpy(word.text, prefix); *path; *out++ = *path++)
        if (!is_plain(*path)) *out++ = '\\';
    return word;
}
