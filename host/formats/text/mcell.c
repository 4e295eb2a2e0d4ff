/* The files of Mirek's Cellebration: keys such as #RULE, and RLE in #L lines. */
#include "formats/text/opening.h"
#include "formats/text/runs.h"

#include <inttypes.h>
#include <stdio.h>

enum { LONGEST_MCELL_RULE = 400 };

struct mcell_reader {
    struct run_reader runs;
    char rule[LONGEST_MCELL_RULE]; /* a long one is spread over several lines */
    uint64_t rule_line;
    struct excerpt other_game; /* whose rules are not ours */
    uint64_t game_line;
    bool has_golly_rule; /* which replaces those two */
    int64_t board[2];
    bool wraps, has_warned;
};

static bool is_opening(struct span line) {
    return span_take_any_case(&line, "#MCell");
}

static bool detect_mcell(struct span head) {
    return span_find_opening(&head, is_opening);
}

static ndlife_status extend_rule(struct mcell_reader *mcell, struct span text) {
    struct source *source = mcell->runs.source;
    size_t used = strlen(mcell->rule);
    if (used + span_length(text) >= sizeof mcell->rule)
        return REFUSE(source, "the rule is longer than %d bytes", LONGEST_MCELL_RULE - 1);
    *(char *)mempcpy(mcell->rule + used, text.at, span_length(text)) = '\0';
    if (!used) mcell->rule_line = source->line;
    return NDLIFE_OK;
}

static void read_game(struct mcell_reader *mcell, struct span name) {
    struct span rest = name;
    if (span_is_among(span_take_word(&rest), "Life Generations Larger")) return;
    mcell->other_game = excerpt_of(name);
    mcell->game_line = mcell->runs.source->line;
}

static ndlife_status read_board(struct mcell_reader *mcell, struct span text) {
    struct span rest = text;
    for (unsigned axis = 0; axis < 2; axis++) {
        if (parse_number(span_take_digits(&rest), false, &mcell->board[axis]) != INTEGER) break;
        rest = span_skip(rest, axis ? "" : " xX");
        if (axis && span_is_empty(rest)) return NDLIFE_OK;
    }
    return REFUSE(mcell->runs.source, "the board '%s' should read like 300x200", excerpt_of(text).text);
}

static ndlife_status read_key(struct mcell_reader *mcell, struct span key, struct span value) {
    struct source *source = mcell->runs.source;
    if (!span_is_among(key, "#GAME #RULE #GOLLY #BOARD #WRAP")) return source_skip_line(source);
    if (sink_has_begun(mcell->runs.sink)) return REFUSE(source, "%s must come before the cells", excerpt_of(key).text);
    TRY(source_expect_whole_line(source));
    if (span_is_among(key, "#BOARD")) return read_board(mcell, value);
    if (span_is_among(key, "#WRAP")) {
        mcell->wraps = span_is_among(value, "1");
        return span_is_among(value, "0 1") ? NDLIFE_OK
                                           : REFUSE(source, "#WRAP is 0 or 1, not '%s'", excerpt_of(value).text);
    }
    if (span_is_among(key, "#GOLLY")) {
        mcell->has_golly_rule = true;
        *mcell->rule = '\0';
        return extend_rule(mcell, value);
    }
    if (span_is_among(key, "#GAME")) read_game(mcell, value);
    return span_is_among(key, "#RULE") && !mcell->has_golly_rule && !mcell->game_line ? extend_rule(mcell, value)
                                                                                      : NDLIFE_OK;
}

/* The board becomes the rule's grid. */
static ndlife_status begin_cells(struct mcell_reader *mcell) {
    struct source *source = mcell->runs.source;
    struct sink *sink = mcell->runs.sink;
    if (mcell->game_line && !mcell->has_golly_rule)
        return REFUSE_AT(source, mcell->game_line,
                         "MCell's game '%s' is not supported; Life, Generations and Larger than Life are",
                         mcell->other_game.text);
    char rule[LONGEST_MCELL_RULE + 64];
    char *end = stpcpy(rule, *mcell->rule ? mcell->rule : "B3/S23");
    if (!strchr(rule, ':') && (mcell->board[0] || mcell->board[1]))
        sprintf(end, ":%c%" PRId64 ",%" PRId64, mcell->wraps ? 'T' : 'P', mcell->board[0], mcell->board[1]);
    TRY(sink_set_rule(sink, source, span_of(rule)));
    if (mcell->rule_line) sink->rule_line = mcell->rule_line;
    bool has_dying_states;
    TRY(sink_rule_has_dying_states(sink, source, &has_dying_states));
    mcell->runs.states_are_colours = !sink->history_states && !has_dying_states;
    return runs_read(&mcell->runs, span_of(""));
}

static ndlife_status read_piece(struct mcell_reader *mcell, struct span piece) {
    struct source *source = mcell->runs.source;
    if (!source->starts_line) return runs_read(&mcell->runs, piece);
    piece = span_trim(piece);
    if (span_is_empty(piece) || is_code_fence(piece)) return NDLIFE_OK;
    if (!span_starts(piece, "#")) {
        if (!mcell->has_warned)
            source_warn(source, source->line, "lines that start with no key, such as #L, are skipped");
        mcell->has_warned = true;
        return source_skip_line(source);
    }
    if (!span_take_any_case(&piece, "#L")) {
        struct span key = span_take_word(&piece);
        return read_key(mcell, key, span_trim(piece));
    }
    if (!sink_has_begun(mcell->runs.sink)) TRY(begin_cells(mcell));
    return runs_read(&mcell->runs, piece);
}

static ndlife_status read_mcell(struct source *source, struct sink *sink) {
    struct mcell_reader mcell = {.runs = {.source = source, .sink = sink, .is_mcell = true}};
    sink->dims = 2;
    sink->is_unplaced = sink->is_sized_by_cells = true;
    TRY(skip_to_opening(source, is_opening));
    for (struct span piece; source_next(source, &piece);) TRY(read_piece(&mcell, piece));
    TRY(source->status);
    return sink_has_begun(sink) ? runs_finish(&mcell.runs) : begin_cells(&mcell);
}

const struct format mcell_format = {
    .name = "mcl", .title = "MCell", .extensions = "mcl", .detect = detect_mcell, .read = read_mcell};
