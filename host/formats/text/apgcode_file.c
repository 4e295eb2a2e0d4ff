/* A text that holds one apgcode, perhaps among words or as the end of an address in Catagolue. */
#include "formats/format.h"
#include "formats/text/apgcode.h"
#include "formats/text/opening.h"

#include <inttypes.h>

/* Takes words until one is a code. */
static bool take_code(struct span *line, struct apgcode *code) {
    static const char page[] = "/object/";
    while (!span_is_empty(*line)) {
        struct span word = span_chop(span_skip(span_take_word(line), "\"'`(["), "\"'`)],.;:");
        const char *address = memmem(word.at, span_length(word), page, strlen(page));
        if (address) word.at = address + strlen(page);
        if (apgcode_split(word, code)) return true;
    }
    return false;
}

static bool is_comment(struct span line) {
    return span_starts(span_trim(line), "#");
}

/* Above a coordinate list, a code is only a title. */
static bool guess_apgcode(struct span head) {
    bool has_code = false;
    while (!span_is_empty(head)) {
        struct span line = span_take_until(&head, '\n');
        struct apgcode code;
        if (is_comment(line)) continue;
        if (opens_with_number(span_trim(line))) return false;
        bool has_digits = span_has_any(line, "0123456789"), is_code = take_code(&line, &code);
        if (has_code && has_digits && !is_code) return false;
        has_code |= is_code;
    }
    return has_code;
}

struct code_reader {
    struct source *source;
    struct sink *sink;
    uint64_t population;
};

static ndlife_status put_cell(void *user, const int64_t *cell, unsigned value) {
    struct code_reader *reader = user;
    unsigned states = ndlife_world_states(reader->sink->world), state = apgcode_state(value, states);
    reader->population++;
    if (state) return sink_put_state(reader->sink, cell, 1, state);
    if (states == 2)
        return REFUSE(reader->source,
                      "the apgcode has dying cells after its second underscore; give a rule with states");
    return REFUSE(reader->source, "the apgcode has a cell in none of the %u states of this rule", states);
}

static ndlife_status note_row(void *user, const int64_t *cell, unsigned value) {
    (void)value;
    *(bool *)user |= cell[1] != 0;
    return NDLIFE_OK;
}

/* A code of one row also serves in one dimension. */
static unsigned dims_of(struct span body, unsigned asked_dims) {
    bool has_rows = apgcode_dims(body) > 2 || asked_dims != 1;
    struct span fault;
    if (!has_rows && !apgcode_decode(body, note_row, &has_rows, &fault) && !has_rows) return 1;
    return apgcode_dims(body);
}

static ndlife_status read_code(struct source *source, struct sink *sink, struct apgcode code) {
    if (sink_has_begun(sink)) return REFUSE(source, "a second apgcode; a pattern is only one");
    if (span_is_empty(code.body)) return REFUSE(source, "the apgcode has nothing after its underscore");
    TRY(sink_set_rule(sink, source, code.rule));
    sink->dims = dims_of(code.body, sink->asked_dims);
    TRY(sink_begin(sink));
    struct code_reader reader = {.source = source, .sink = sink};
    struct span fault;
    TRY(apgcode_decode(code.body, put_cell, &reader, &fault));
    if (!span_is_empty(fault))
        return REFUSE(source,
                      "unexpected '%s' in an apgcode, which has 0 to 9 and a to z, and one of them after each y; Z, W, "
                      "U and V end layers",
                      excerpt_of(fault).text);
    if (code.kind != NDLIFE_KIND_STILL_LIFE || code.number == reader.population) return NDLIFE_OK;
    return REFUSE(source, "the apgcode states %" PRIu64 " cells but has %" PRIu64 ", so it is mistyped or cut short",
                  code.number, reader.population);
}

static ndlife_status read_apgcode(struct source *source, struct sink *sink) {
    sink->is_unplaced = true;
    for (struct span line; source_next(source, &line);) {
        TRY(source_expect_whole_line(source));
        if (is_comment(line)) continue;
        for (struct apgcode code; take_code(&line, &code);) TRY(read_code(source, sink, code));
    }
    TRY(source->status);
    return sink_has_begun(sink) ? NDLIFE_OK : REFUSE(source, "no apgcode, such as xs4_33, xp2_7 or xq4_153");
}

const struct format apgcode_format = {
    .name = "apgcode", .title = "apgcode", .extensions = "", .guess = guess_apgcode, .read = read_apgcode};
