/* A list of rules as people type one, or as a column of a table. Rules may hold commas and spaces, so only the rule
 * parser can tell where one ends: each is the longest run of words that it accepts. */
#include "base/memory.h"
#include "io/source.h"
#include "rule/names.h"
#include "rule/text.h"

#include <inttypes.h>

#define SEPARATORS " \t,;|\"'`[]=*"
#define DELIMITERS ",;\t|"
#define HEADINGS "rule rules rulestring rulestrings rule_string"
enum { MOST_WORDS = 64, LONGEST_RULE = 4096 };

struct reader {
    struct source *source;
    unsigned dims;
    ndlife_rule_fn *visit;
    void *user;
    uint64_t rules;
    bool has_warned_of_notes;
    char delimiter; /* of a table; 0 for a plain list */
    size_t column, columns;
    char text[LONGEST_RULE + 1];
};

/* ---- One rule ---- */

static unsigned dims_for(const struct reader *reader) {
    return MAX(reader->dims, ndlife_rule_dims(reader->text));
}

/* Leaves the words in reader->text, and gives the rule's regular form, or null with the message set. */
static char *notation_of(struct reader *reader, struct span words) {
    ndlife_context *context = reader->source->context;
    if (span_length(words) > LONGEST_RULE) {
        context_set_message(context, "a rule in a list has at most %d characters", LONGEST_RULE);
        return NULL;
    }
    *(char *)mempcpy(reader->text, words.at, span_length(words)) = '\0';
    struct rule rule;
    char *notation = rule_parse(context, reader->text, dims_for(reader), &rule) ? NULL : rule_notation(context, &rule);
    rule_free(context, &rule);
    return notation;
}

static bool is_rule(struct reader *reader, struct span words) {
    char *notation = notation_of(reader, words);
    memory_free(reader->source->context, notation);
    return notation;
}

static bool differ(struct reader *reader, struct span first, struct span second) {
    char *a = notation_of(reader, first), *b = notation_of(reader, second);
    bool do_differ = a && b && strcmp(a, b) != 0;
    memory_free(reader->source->context, a);
    memory_free(reader->source->context, b);
    return do_differ;
}

static ndlife_status check_rule(struct reader *reader, struct span words) {
    return is_rule(reader, words) ? NDLIFE_OK : REFUSE(reader->source, "%s", reader->source->context->message);
}

static ndlife_status give_rule(struct reader *reader, struct span words) {
    TRY(check_rule(reader, words));
    TRY(ndlife_rule_check(reader->source->context, reader->text, dims_for(reader)));
    reader->rules++;
    return reader->visit(reader->user, reader->text);
}

/* ---- Tables ---- */

static struct span take_field(struct span *rest, char delimiter) {
    struct span start = span_skip(*rest, " ");
    if (!span_take(&start, "\"")) return span_trim(span_take_until(rest, delimiter));
    struct span field = span_take_until(&start, '"');
    while (span_take(&start, "\"")) span_take_until(&start, '"'); /* a doubled quote */
    span_take_until(&start, delimiter);
    *rest = start;
    return span_trim(field);
}

static bool take_heading(struct reader *reader, struct span line) {
    if (span_is_among(span_chop(span_skip(line, SEPARATORS), SEPARATORS ":"), HEADINGS) &&
        !span_has_any(line, DELIMITERS))
        return true;
    for (const char *delimiter = DELIMITERS; *delimiter; delimiter++) {
        size_t columns = 0, column = SIZE_MAX;
        for (struct span rest = line; !span_is_empty(rest); columns++)
            if (span_is_among(take_field(&rest, *delimiter), HEADINGS)) column = MIN(column, columns);
        if (column == SIZE_MAX) continue;
        reader->delimiter = *delimiter;
        reader->column = column;
        reader->columns = columns;
        return true;
    }
    return false;
}

static ndlife_status read_row(struct reader *reader, struct span line) {
    struct span rule = span_of("");
    for (size_t column = 0; !span_is_empty(line); column++) {
        struct span field = take_field(&line, reader->delimiter);
        if (column == reader->column) rule = span_chop(span_skip(field, "`'"), "`'");
        if (column >= reader->columns && !span_is_empty(field))
            return REFUSE(reader->source, "more fields than the heading's %zu; put quotes round a rule that has commas",
                          reader->columns);
    }
    if (span_is_empty(rule)) source_warn(reader->source, reader->source->line, "the row has no rule");
    return span_is_empty(rule) || span_is_among(rule, HEADINGS) ? NDLIFE_OK : give_rule(reader, rule);
}

/* ---- Plain lists ---- */

/* As in "- 4555", "3. 4555" or "3) 4555". */
static struct span skip_bullet(struct span line) {
    struct span rest = line, word = span_take_word(&rest), mark = span_skip(word, "0123456789");
    bool is_bullet = span_length(mark) == span_length(word) ? span_is_among(word, "- + * • – —")
                                                            : span_is_among(mark, ". ) :") && span_length(word) < 5;
    return is_bullet ? rest : line;
}

/* A MAP rule may hold "//", but no space. */
static struct span cut_comment(struct span line) {
    static const char *const marks[] = {"#", "(", " //", "\t//", " - ", " -- ", " – ", " — "};
    for (size_t i = 0; i < COUNT_OF(marks); i++) {
        const char *mark = memmem(line.at, span_length(line), marks[i], strlen(marks[i]));
        if (mark) line.end = mark;
    }
    return line;
}

/* Of the word that starts there, or after separators. A colon at its end is left out. */
static const char *word_end(const char *at, const char *end) {
    at = span_skip((struct span){at, end}, SEPARATORS ":").at;
    while (at < end && !is_among(*at, SEPARATORS) && !(*at == ':' && (at + 1 == end || is_among(at[1], " \t")))) at++;
    return at;
}

/* The longest rule at the front, or else just one word. */
static bool take_rule(struct reader *reader, struct span *rest, struct span *words) {
    const char *ends[MOST_WORDS + 1];
    size_t count = 0;
    *rest = span_skip(*rest, SEPARATORS ":");
    const char *end = span_chop(*rest, SEPARATORS).end;
    for (const char *at = rest->at; at < end && count < MOST_WORDS;) ends[count++] = at = word_end(at, end);
    if (count == MOST_WORDS) ends[count++] = end;
    while (count && !is_rule(reader, (struct span){rest->at, ends[count - 1]})) count--;
    *words = (struct span){rest->at, count ? ends[count - 1] : word_end(rest->at, rest->end)};
    rest->at = words->end;
    return count;
}

static bool looks_like_rule(struct span word) {
    struct span tail = word;
    bool has_counts =
        (span_take_any_case(&tail, "b") || span_take_any_case(&tail, "s")) && !span_is_empty(span_take_digits(&tail));
    return has_counts || (span_has_any(word, "/") && span_has_any(word, "0123456789"));
}

struct line_survey {
    size_t rules, names; /* the first count leaves out the second */
    struct span note;    /* the first word that is no rule */
    struct span fault;   /* the first that seems to be a mistyped one */
};

static bool is_name(const struct reader *reader) {
    return rule_called(reader->text, reader->dims) && !is_digit(*reader->text);
}

static struct line_survey survey_line(struct reader *reader, struct span line) {
    struct line_survey survey = {0};
    for (struct span words, previous = {0}; !span_has_only(line, SEPARATORS ":");) {
        if (take_rule(reader, &line, &words)) {
            ++*(is_name(reader) ? &survey.names : &survey.rules);
            previous = words;
            continue;
        }
        if (!survey.note.at) survey.note = words;
        if (!survey.fault.at && looks_like_rule(words)) survey.fault = words;
        if (!survey.fault.at && previous.at && is_digit(*words.at))
            survey.fault = (struct span){previous.at, words.end};
        previous = (struct span){0};
    }
    return survey;
}

/* ndlife itself writes B8/S12, for the count twelve, but people also end their lines with commas. */
static ndlife_status take_final_comma(struct reader *reader, struct span *words, struct span rest) {
    struct span longer = {words->at, words->end + 1};
    if (!span_take(&rest, ",")) return NDLIFE_OK;
    bool is_quoted = span_take(&rest, "\"") && (span_is_empty(rest) || is_among(*rest.at, SEPARATORS));
    if ((!is_quoted && !span_is_empty(rest)) || !differ(reader, *words, longer)) return NDLIFE_OK;
    struct span digits = {span_chop(*words, "0123456789").end, words->end};
    bool is_one_count = span_length(digits) >= 2 && (digits.at[0] == '1' || digits.at[1] <= digits.at[0]);
    if (!is_quoted && !is_one_count)
        return REFUSE(reader->source,
                      "the comma after %s may end the rule, or make its counts whole numbers; drop it, or put it "
                      "within quotes",
                      excerpt_of(*words).text);
    *words = longer;
    return NDLIFE_OK;
}

/* Among notes, a name is a part of them. A rule that follows its own name is given once. */
static ndlife_status give_rules(struct reader *reader, struct span line, bool has_notes) {
    for (struct span words, previous = {0}; !span_has_only(line, SEPARATORS ":");) {
        if (!take_rule(reader, &line, &words) || (has_notes && is_name(reader))) continue;
        TRY(take_final_comma(reader, &words, line));
        if (!previous.at || differ(reader, previous, words)) TRY(give_rule(reader, words));
        previous = words;
    }
    return NDLIFE_OK;
}

static ndlife_status read_list_line(struct reader *reader, struct span line) {
    struct source *source = reader->source;
    struct span whole = cut_comment(skip_bullet(line));
    struct span words = span_chop(span_skip(whole, SEPARATORS), SEPARATORS ".:");
    if (span_is_empty(words)) return NDLIFE_OK;
    struct line_survey survey = survey_line(reader, words);
    bool has_no_rule = survey.note.at && !survey.rules;
    bool starts_as_rule =
        (survey.fault.at && survey.fault.at == words.at) || (is_digit(*words.at) && !span_has_any(words, " "));
    if (has_no_rule && !starts_as_rule && (!reader->rules || span_starts((struct span){words.end, whole.end}, ":"))) {
        source_warn(source, source->line, "'%s' is no rule, so it is taken for a title", excerpt_of(words).text);
        return NDLIFE_OK;
    }
    if (survey.fault.at) TRY(check_rule(reader, survey.fault));
    if (has_no_rule) return check_rule(reader, words);
    if (survey.note.at && !reader->has_warned_of_notes)
        source_warn(source, source->line, "'%s' is no rule, so it and other such words are taken for notes",
                    excerpt_of(survey.note).text);
    reader->has_warned_of_notes |= survey.note.at != NULL;
    return give_rules(reader, (struct span){words.at, span_chop(whole, ". \t").end}, survey.note.at);
}

static ndlife_status read_lines(struct reader *reader) {
    struct source *source = reader->source;
    for (struct span line; source_next(source, &line);) {
        TRY(source_expect_whole_line(source));
        TRY(context_check_cancel(source->context));
        struct span text = span_trim(line);
        bool is_comment = span_starts(text, "#") || span_starts(text, "//") || span_starts(text, "!") ||
                          span_starts(text, "%") || span_starts(text, "sep=");
        if (is_comment || span_has_only(text, SEPARATORS "-:_")) continue;
        if (!reader->rules && take_heading(reader, line)) continue;
        TRY(reader->delimiter ? read_row(reader, line) : read_list_line(reader, text));
    }
    TRY(source->status);
    return reader->rules ? NDLIFE_OK : REFUSE_AT(source, 0, "no rules; write one on each line, as in B3/S23");
}

ndlife_status ndlife_read_rules(ndlife_context *context, const char *path, unsigned dims, ndlife_rule_fn *visit,
                                void *user) {
    if (dims < 1 || dims > NDLIFE_MAX_DIMS)
        return FAIL(context, NDLIFE_BAD_INPUT, "a rule has 1 to %d dimensions, not %u", NDLIFE_MAX_DIMS, dims);
    struct reader reader = {.dims = dims, .visit = visit, .user = user};
    ndlife_status status = source_open(context, path, &reader.source);
    if (!status) status = source_conclude(reader.source, read_lines(&reader));
    source_close(reader.source);
    return status;
}
