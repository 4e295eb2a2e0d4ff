#include "formats/text/legend.h"

#include "formats/text/layer.h"
#include "formats/text/marks.h"
#include "formats/text/opening.h"

#define ROW_CHARACTERS LIVE_MARKS ". \t"
#define DIGITS "0123456789"

struct glyph take_glyph(struct span *rest) {
    struct glyph glyph = {{*rest->at++}};
    bool continues = (uint8_t)glyph.text[0] >= 0xc0;
    for (size_t i = 1; continues && i + 1 < sizeof glyph.text && !span_is_empty(*rest) && (*rest->at & 0xc0) == 0x80;
         i++)
        glyph.text[i] = *rest->at++;
    span_take(rest, "\ufe0f"); /* asks for the emoji's look */
    return glyph;
}

/* The first distinct characters, other than blanks. A third shows that there are more than a pair. */
struct glyph_set {
    unsigned count;
    struct glyph glyphs[3];
};

static void collect(struct glyph_set *set, struct span line) {
    while (set->count < COUNT_OF(set->glyphs) && !span_is_empty(line)) {
        struct glyph glyph = take_glyph(&line);
        bool is_new = !is_among(*glyph.text, " \t");
        for (unsigned i = 0; i < set->count; i++) is_new &= memcmp(&glyph, &set->glyphs[i], sizeof glyph) != 0;
        if (is_new) set->glyphs[set->count++] = glyph;
    }
}

static unsigned count_glyphs(struct span line) {
    struct glyph_set set = {0};
    collect(&set, line);
    return set.count;
}

/* ---- Above the rows ---- */

/* "# glider" or "#N glider", but not "#..x#". */
static bool is_hash_comment(struct span line) {
    struct span first = span_take_word(&line);
    return span_starts(first, "#") && !span_has_any(first, ".") && !span_has_only(line, ROW_CHARACTERS);
}

/* A title is mostly letters, other than those that people draw with. */
bool is_drawing_title(struct span line) {
    size_t letters = 0, marks = 0;
    for (const char *at = line.at; at < line.end; at++) {
        letters += !is_among(*at, "OoXx") && ((*at | ' ') >= 'a' && (*at | ' ') <= 'z');
        marks += is_among(*at, ".*#");
    }
    return (letters >= 3 && letters > marks) || is_hash_comment(line);
}

static bool takes_no_row(struct span line) {
    struct layer layer;
    return span_is_empty(line) || *line.at == '!' || is_code_fence(line) || layer_parse(line, &layer);
}

static struct span first_line(struct span text) {
    return span_trim(span_take_until(&text, '\n'));
}

/* A row has two characters at most, so a short word with more is a title too. */
static bool is_title(struct span line) {
    bool is_word = !span_has_only(line, "OoXx");
    for (const char *at = line.at; at < line.end; at++) is_word &= (*at | ' ') >= 'a' && (*at | ' ') <= 'z';
    return count_glyphs(line) > 2 && (is_word || is_drawing_title(line));
}

/* Dashes may also be a dead row of a drawing that has more of them. */
static bool underlines(struct span line, struct span title, struct span below) {
    if (span_is_empty(title) || !(span_has_only(line, "-") || span_has_only(line, "="))) return false;
    bool fits_title = span_length(line) == span_length(title) && span_length(line) != span_length(first_line(below));
    return fits_title || !memchr(below.at, *line.at, span_length(below));
}

/* "3 3" or "3x3". One number as long as the rows below is rather a row drawn in digits. */
static bool is_size(struct span line, struct span below) {
    if (!is_digit(*line.at) || !is_digit(line.end[-1]) || *line.at == '0' || !span_has_only(line, DIGITS "x, \t"))
        return false;
    struct span next = span_trim(span_take_until(&below, '\n')), after = first_line(below);
    bool has_second_size = span_has_only(next, DIGITS) && !takes_no_row(after) && !span_has_only(after, DIGITS);
    if (has_second_size) next = after;
    return !span_has_only(line, DIGITS) || span_length(line) != span_length(next);
}

/* Returns whether a size is among the lines that it drops. */
static bool skip_to_rows(struct span *head, uint64_t *lines) {
    enum { MOST_SIZES = 2 };
    unsigned sizes = 0;
    for (struct span rest = *head, title = span_of(""); !span_is_empty(rest); *head = rest, ++*lines) {
        struct span line = span_trim(span_take_until(&rest, '\n'));
        bool is_underline = underlines(line, title, rest);
        title = !takes_no_row(line) && is_title(line) ? line : span_of("");
        if (takes_no_row(line) || is_underline || !span_is_empty(title)) continue;
        if (sizes == MOST_SIZES || !is_size(line, rest)) break;
        sizes++;
    }
    return sizes;
}

/* ---- The rows ---- */

/* A row of one repeated mark could be a line under a title, or an empty comment. */
static bool is_sure_row(struct span line) {
    return span_has_only(line, ROW_CHARACTERS) && span_has_any(line, ".") && span_has_any(line, LIVE_MARKS) &&
           !span_starts(line, "# ");
}

static bool has_usual_rows(struct span head) {
    bool has_row = false, has_plain_row = false, has_other_text = false;
    while (!span_is_empty(head)) {
        struct span line = span_trim(span_take_until(&head, '\n'));
        if (takes_no_row(line)) {
            has_row |= span_starts(line, "!");
        } else if (span_has_only(line, ROW_CHARACTERS)) {
            if (is_sure_row(line)) return true;
            has_row = true;
            has_plain_row |= *line.at != '#';
        } else if (opens_with_number(line)) {
            return false;
        } else {
            has_other_text = true;
        }
    }
    return has_plain_row || (has_row && !has_other_text);
}

/* Each count is of rows. */
struct survey {
    struct glyph_set set;
    size_t rows, first_length;
    size_t usual, sure, with_states; /* in the usual marks; mixing dots and live ones; as `slices` writes them */
    size_t numeric;                  /* that start like a number */
    size_t mixed;                    /* with two characters, and no number */
    size_t bits, from_zero;
    size_t uncommented_words; /* that are neither numbers nor comments to a list */
    bool is_ragged;
};

static void survey_row(struct survey *survey, struct span line) {
    int64_t value;
    bool is_numeric = opens_with_number(line);
    bool is_numbers = parse_number(line, false, &value) != NOT_A_NUMBER || (is_numeric && span_has_any(line, " \t"));
    if (!survey->rows++) survey->first_length = span_length(line);
    survey->is_ragged |= span_length(line) != survey->first_length;
    collect(&survey->set, line);
    survey->usual += span_has_only(line, ROW_CHARACTERS);
    survey->sure += is_sure_row(line);
    survey->with_states += span_has_only(line, ".#23456789+");
    survey->numeric += is_numeric;
    survey->mixed += !is_numbers && !span_starts(line, "# ") && count_glyphs(line) == 2;
    survey->bits += span_has_only(line, "01");
    survey->from_zero += *line.at == '0';
    survey->uncommented_words += !is_numbers && *line.at != '#';
}

/* Stops early at what is plainly a coordinate list. */
static struct survey survey_of(struct span head) {
    struct survey survey = {0};
    while (!span_is_empty(head) && !(survey.numeric && survey.set.count > 2 && survey.with_states < survey.rows)) {
        struct span line = span_trim(span_take_until(&head, '\n'));
        if (!takes_no_row(line)) survey_row(&survey, line);
    }
    return survey;
}

/* Lower is more surely dead; 0 if it is not known to be. */
static size_t dead_rank(struct glyph glyph) {
    static const char *const dead[] = {".",      "\u00b7", "-",      "_",      "\u2014", "~",     "b",
                                       "\u2591", "\u25a1", "\u25fb", "\u2b1c", "\u25cb", "\u26aa"};
    for (size_t i = 0; i < COUNT_OF(dead); i++)
        if (!strcmp(glyph.text, dead[i])) return i + 1;
    return 0;
}

static bool find_pair(const struct survey *survey, struct legend *legend) {
    struct glyph first = survey->set.glyphs[0], second = survey->set.glyphs[1];
    bool first_is_dead = dead_rank(first) && (!dead_rank(second) || dead_rank(first) < dead_rank(second));
    legend->dead = first_is_dead ? first : second;
    legend->live = first_is_dead ? second : first;
    legend->kind = survey->set.count == 1 || dead_rank(legend->dead) ? PAIR : UNDECIDED;
    char dead = *legend->dead.text, live = *legend->live.text;
    if (!live || is_among(dead, ",;\"'()[]{}") || is_among(live, ",;\"'()[]{}")) return false;
    if (is_digit(live) || is_digit(dead)) return dead == '.' && survey->set.count == 2 && survey->mixed;
    if (survey->numeric) return false;
    /* A lone x is the header of an empty list. */
    if (survey->set.count == 1)
        return (is_among(live, "Xx@+") || (uint8_t)live >= 0x80) && survey->rows + survey->first_length > 2;
    if (legend->kind == UNDECIDED) return survey->set.count == 2 && survey->mixed && survey->rows > 1;
    return survey->set.count == 2 || survey->mixed > 1;
}

static bool declares_states(struct span head) {
    struct span line = first_line(head);
    return span_starts(line, "!ndlife ") && memmem(line.at, span_length(line), STATES_KEY, strlen(STATES_KEY));
}

struct legend legend_of(struct span head) {
    if (declares_states(head)) return (struct legend){.is_drawing = true, .kind = ALL_STATES};
    struct legend legend = {0};
    struct span rows = head;
    bool has_size = skip_to_rows(&rows, &legend.lines_above);
    struct survey survey = survey_of(rows);
    /* Otherwise the size could be the only cell of a list. */
    bool may_be_drawing = !has_size || (survey.rows > 1 && (survey.mixed || survey.from_zero));
    bool is_bitmap = survey.bits == survey.rows && !survey.is_ragged && survey.rows > 1;
    if (may_be_drawing && is_bitmap && ((survey.from_zero && survey.first_length > 2) || has_layers(head)))
        return (struct legend){true, legend.lines_above, BITS, {"0"}, {"1"}};
    bool has_states = survey.usual < survey.rows && survey.with_states == survey.rows && !survey.is_ragged &&
                      (survey.uncommented_words || survey.sure || !survey.numeric ||
                       (survey.numeric < survey.rows && has_layers(head)));
    struct legend paired = legend;
    paired.is_drawing = may_be_drawing && !survey.sure && survey.usual < survey.rows && find_pair(&survey, &paired);
    if (paired.is_drawing && !has_states) return paired;
    legend.is_drawing =
        has_size ? may_be_drawing && survey.sure && !survey.numeric : has_states || has_usual_rows(head);
    return legend;
}
